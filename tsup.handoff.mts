import type { Options } from "tsup";

const shared: Options = {
  target: "node20",
  platform: "node",
  splitting: false,
  removeNodeProtocol: false,
  // Gives the ES module a `__dirname`, by which the samples are found.
  shims: true,
  esbuildOptions(options) {
    options.alias = {
      // The package's ES module build, which can be trimmed.
      yaml: "./node_modules/yaml/browser/index.js",
      "@modelcontextprotocol/server/_shims": "./src/handoff/mcp/sdk-shims.ts",
    };
  },
};

// Some bundled packages are CommonJS, and ask for Node's own modules with `require`.
const REQUIRE = 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);';

// A server is a bundle of its own, not a split chunk: a chunk would put the parts of zod that only the MCP SDK
// uses into the file that every command loads.
const SERVERS = {
  "sitrep-handoff-mcp": "src/handoff/mcp/server.ts",
  "sitrep-handoff-http": "src/handoff/http/serve.ts",
};

const builds: Options[] = [
  {
    ...shared,
    entry: { handoff: "src/handoff/index.ts" },
    format: ["esm", "cjs"],
    dts: true,
    // Keeps the install small; names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    noExternal: ["zod"],
    banner: ({ format }) => (format === "esm" ? { js: REQUIRE } : {}),
  },
  {
    ...shared,
    entry: { "sitrep-handoff": "src/cli/sitrep-handoff.ts", ...SERVERS },
    format: "cjs",
    minify: true,
    noExternal: [/^[^.]/],
    esbuildPlugins: [
      {
        name: "servers-apart",
        setup(build) {
          for (const [bundle, source] of Object.entries(SERVERS)) {
            const filter = new RegExp(`${source.slice("src".length, -".ts".length)}$`);
            build.onResolve({ filter }, () => ({ path: `./${bundle}.js`, external: true }));
          }
        },
      },
    ],
  },
];

export default builds;
