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
    // In CommonJS, `import()` would start the ES module loader.
    options.supported = { "dynamic-import": format === "esm" };
  },
};

// YAML is a third of the command, and only Copilot's titles need it.
const yamlApart: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "yaml-apart",
  setup(build) {
    build.onResolve({ filter: /^\.\/workspace$/ }, () => ({ path: "./sitrep-yaml.js", external: true }));
  },
};

const builds: Options[] = [
  // zod is bundled: only the schemas in use are kept, which loads several times faster than the package.
  { ...shared, entry: { index: "src/index.ts" }, format: ["esm", "cjs"], noExternal: ["zod"], dts: true },
  { ...shared, entry: { testing: "src/testing/index.ts" }, format: ["esm", "cjs"], dts: true },
  {
    ...shared,
    entry: { sitrep: "src/cli/sitrep.ts", "sitrep-yaml": "src/harness/copilot/workspace.ts" },
    format: "cjs",
    noExternal: [/^[^.]/],
    minify: true,
    esbuildPlugins: [yamlApart],
  },
];

export default defineConfig(withNotices([...builds, ...handoff]));
