import { basename } from "node:path";
import { defineConfig, type Options } from "tsup";
import { withNotices } from "./scripts/notices.mjs";
import handoff from "./tsup.handoff.mjs";

const shared: Options = {
  target: "node20",
  platform: "node",
  splitting: false,
  removeNodeProtocol: false,
  esbuildOptions(options, { format }) {
    // The package's ES module build, which can be trimmed and needs no `require`.
    options.alias = { yaml: "./node_modules/yaml/browser/index.js" };
    options.mainFields = ["module", "main"];
    // In CommonJS, `import()` would start the ES module loader.
    options.supported = { "dynamic-import": format === "esm" };
  },
};

// Most runs need none of these, and together they are larger than the rest of the command. Each is loaded with
// `import()` and becomes a bundle of its own (tsup's code splitting is for ES modules, which start slower).
const ON_DEMAND = ["harness/copilot/workspace", "harness/codex/zstd", "store/compiled", "cli/report/cells"];
const bundleName = (source: string): string => `sitrep-${basename(source)}`;

const onDemand: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "on-demand",
  setup(build) {
    build.onResolve({ filter: /^\./ }, ({ kind, path }) =>
      kind === "dynamic-import" ? { path: `./${bundleName(path)}.js`, external: true } : null,
    );
  },
};

const builds: Options[] = [
  // zod is bundled: only the schemas in use are kept, which loads several times faster than the package.
  { ...shared, entry: { index: "src/index.ts" }, format: ["esm", "cjs"], noExternal: ["zod"], dts: true },
  { ...shared, entry: { testing: "src/testing/index.ts" }, format: ["esm", "cjs"], dts: true },
  {
    ...shared,
    entry: {
      sitrep: "src/cli/sitrep.ts",
      ...Object.fromEntries(ON_DEMAND.map((source) => [bundleName(source), `src/${source}.ts`])),
    },
    format: "cjs",
    noExternal: [/^[^.]/],
    minify: true,
    esbuildPlugins: [onDemand],
  },
];

export default defineConfig(withNotices([...builds, ...handoff]));
