import { defineConfig } from "vitest/config";
import { precompileInTests } from "./scripts/precompile.mjs";

export default defineConfig({
  plugins: [precompileInTests],
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/contract/**", "test/package/**"],
    globalSetup: ["test/support/say-skipped.ts"],
    setupFiles: ["test/support/isolate.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
