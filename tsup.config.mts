import { basename } from "node:path";
import { defineConfig, type Options } from "tsup";
import { withNotices } from "./scripts/notices.mjs";
import { precompile } from "./scripts/precompile.mjs";

const shared: Options = {
  target: "node20",
  platform: "node",
  // tsup splits CommonJS by rewriting it a second time, which breaks minified code.
  splitting: false,
  removeNodeProtocol: false,
  esbuildPlugins: [precompile],
  esbuildOptions(options, { format }) {
    options.alias = {
      // The package's ES module build, which can be trimmed and needs no `require`.
      yaml: "./node_modules/yaml/browser/index.js",
      "@modelcontextprotocol/server/_shims": "./src/handoff/mcp/sdk-shims.ts",
    };
    options.mainFields = ["module", "main"];
    // In CommonJS, `import()` would start the ES module loader.
    options.supported = { "dynamic-import": format === "esm" };
  },
};

// zod is bundled: only the schemas in use are kept, which loads several times faster than the package.
// Names stay, for stack traces.
function library(name: string, source: string): Options {
  const size = { noExternal: ["zod"], minifyWhitespace: true, minifySyntax: true };
  return { ...shared, ...size, entry: { [name]: source }, format: ["esm", "cjs"], dts: true };
}

// What a command loads with `import()` is a bundle of its own, so that runs which do not need it never parse it.
function command(name: string, onDemand: string[]): Options {
  const bundleOf = (path: string): string => `${name}-${basename(path)}`;
  const parts = Object.fromEntries(onDemand.map((path) => [bundleOf(path), `src/${path}.ts`]));
  const apart: NonNullable<Options["esbuildPlugins"]>[number] = {
    name: "on-demand",
    setup(build) {
      build.onResolve({ filter: /^\./ }, ({ kind, path }) =>
        kind === "dynamic-import" && bundleOf(path) in parts
          ? { path: `./${bundleOf(path)}.js`, external: true }
          : null,
      );
    },
  };
  const entry = { [name]: `src/cli/${name}.ts`, ...parts };
  return { ...shared, entry, format: "cjs", noExternal: [/^[^.]/], minify: true, esbuildPlugins: [precompile, apart] };
}

// Some of hand-off's bundled packages are CommonJS, and ask for Node's own modules with `require`.
const REQUIRE = 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);';

export default defineConfig(
  withNotices([
    library("index", "src/index.ts"),
    library("testing", "src/testing/index.ts"),
    {
      ...library("handoff", "src/handoff/index.ts"),
      // Gives the ES module a `__dirname`, by which the samples are found.
      shims: true,
      banner: ({ format }) => (format === "esm" ? { js: REQUIRE } : {}),
    },
    command("sitrep", [
      "harness/copilot/workspace",
      "harness/codex/zstd",
      "store/record-schema",
      "system/options-schema",
      "cli/report/cells",
    ]),
    command("sitrep-handoff", ["handoff/mcp/server", "handoff/http/serve"]),
  ]),
);
