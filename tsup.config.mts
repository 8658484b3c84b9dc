import { defineConfig, type Options } from "tsup";
import { withNotices } from "./scripts/notices.mjs";
import handoff from "./tsup.handoff.mjs";

// zod is bundled: only the schemas in use are kept, which loads several times faster than the package.
const shared: Options = { target: "node20", platform: "node", noExternal: ["zod"], treeshake: true };

export default defineConfig(
  withNotices([
    { ...shared, entry: { index: "src/index.ts" }, format: ["esm", "cjs"], dts: true },
    { ...shared, entry: { sitrep: "src/cli/sitrep.ts" }, format: "cjs", noExternal: [/./], minify: true },
    ...handoff,
  ]),
);
