import { defineConfig } from "vitest/config";

// No cleared environment here: npm needs its settings. Whatever runs the product gets a throw-away home.
export default defineConfig({ test: { include: ["test/package/*.test.ts"], testTimeout: 600_000 } });
