import { defineConfig } from "vitest/config";
import { precompileInTests } from "../../scripts/precompile.mjs";

export default defineConfig({
  plugins: [precompileInTests],
  test: {
    include: ["test/contract/**/*.test.ts"],
    setupFiles: ["test/support/isolate.ts"],
    // Handed over here, since the set-up file clears the environment.
    provide: { clis: process.env.SITREP_CONTRACT_BIN ?? "" },
    reporters: "verbose",
    testTimeout: 180_000,
  },
});
