// Loading zod and running a schema cold costs a command more than reading its sessions. So `MODULE?precompiled` gives
// `fits`, plain code for that module's `schema`, and zod is loaded only when there is a fault to explain.
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { compileFunction } from "node:vm";
import { type Schema, validator } from "@exodus/schemasafe";
import { build, type Plugin as EsbuildPlugin } from "esbuild";
import type { Plugin as VitePlugin } from "vitest/config";

const NAME = "precompile";
const QUERY = /\?precompiled$/;

/** The plugin, as tsup takes it. */
export const precompileInBuild: EsbuildPlugin = {
  name: NAME,
  setup(bundler) {
    bundler.onResolve({ filter: QUERY }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path),
      namespace: NAME,
      sideEffects: false,
    }));
    bundler.onLoad({ filter: QUERY, namespace: NAME }, async ({ path }) => ({ contents: await generate(path) }));
  },
};

/** The plugin, as vitest takes it. */
export const precompileInTests: VitePlugin = {
  name: NAME,
  enforce: "pre",
  load: (id) => (QUERY.test(id) ? generate(id) : null),
};

async function generate(id: string): Promise<string> {
  const schema = await jsonSchemaOf(id.replace(QUERY, ""));
  // With these, a key whose value is `undefined` counts as absent, as it does for zod.
  const check = validator(schema, { isJSON: true, unmodifiedPrototypes: true });
  return `export const fits = /* @__PURE__ */ (() => { return ${check.toModule()} })();`;
}

/** Node cannot load TypeScript, so the module is bundled in memory and run. */
async function jsonSchemaOf(path: string): Promise<Schema> {
  const contents = `import { toJSONSchema } from "zod/mini";
    import { schema } from ${JSON.stringify(path)};
    export default toJSONSchema(schema);`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: dirname(path) },
    bundle: true,
    write: false,
    format: "cjs",
    platform: "node",
    external: ["zod"],
    plugins: [precompileInBuild],
  });
  const module = { exports: { default: {} } };
  compileFunction(outputFiles[0]?.text ?? "", ["module", "require"])(module, createRequire(path));
  return module.exports.default;
}
