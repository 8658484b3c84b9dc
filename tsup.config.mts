import { existsSync, readdirSync, rmSync } from "node:fs";
import { defineConfig, type Options } from "tsup";
import { withNotices } from "./scripts/notices.mjs";
import { type Bundle, builtinsByImport, inParts, PARTS_FOLDER } from "./scripts/parts.mjs";
import { precompileInBuild } from "./scripts/precompile.mjs";

const LIBRARIES = { index: "src/index.ts", testing: "src/testing/index.ts", handoff: "src/handoff/index.ts" };
const COMMANDS = ["sitrep", "sitrep-handoff"];

function build(source: string, bundle: Bundle): Options {
  return {
    entry: { [bundle.name]: source },
    target: "node20",
    platform: "node",
    // `inParts` turns this into the bundle's own format.
    format: "esm",
    splitting: true,
    removeNodeProtocol: false,
    esbuildPlugins: [precompileInBuild, builtinsByImport, inParts(bundle)],
    esbuildOptions(options) {
      options.alias = {
        // The package's ES module build, which can be trimmed and needs no `require`.
        yaml: "./node_modules/yaml/browser/index.js",
        "@modelcontextprotocol/server/_shims": "./src/handoff/mcp/sdk-shims.ts",
      };
      options.mainFields = ["module", "main"];
    },
  };
}

// The package's dependencies stay outside.
function library([name, source]: [string, string]): Options[] {
  return [
    build(source, { name, format: "esm", kind: "library" }),
    build(source, { name, format: "cjs", kind: "library" }),
    { entry: { [name]: source }, format: ["esm", "cjs"], dts: { only: true } },
  ];
}

// A command bundles its dependencies: only the code in use is kept, which loads several times faster.
function command(name: string): Options {
  return { ...build(`src/cli/${name}.ts`, { name, format: "cjs", kind: "command" }), noExternal: [/^[^.]/] };
}

const LOADER: Options = {
  entry: { load: "src/cli/load.ts" },
  format: "cjs",
  target: "node20",
  removeNodeProtocol: false,
};

// Neither a part that the source no longer has nor the bytecode of an earlier build may be left.
const isStale = (name: string): boolean => name === PARTS_FOLDER || name.includes(".v8-");
for (const name of existsSync("dist") ? readdirSync("dist").filter(isStale) : [])
  rmSync(`dist/${name}`, { recursive: true });

export default defineConfig(({ dts }) => {
  const builds = [...Object.entries(LIBRARIES).flatMap(library), ...COMMANDS.map(command), LOADER];
  return withNotices(dts === false ? builds.filter((each) => !each.dts) : builds);
});
