// Every `import()` in the source becomes a file under dist/parts/, and each module is in one file only.
// esbuild splits ES modules alone, and into one chunk for each set of importers, which would be dozens of files at
// start-up. Rollup joins the chunks that are always loaded together, and writes either format.
import { isBuiltin } from "node:module";
import { basename, dirname, resolve } from "node:path";
import { type OutputFile, type Plugin, transform } from "esbuild";
import { type OutputChunk, rollup } from "rollup";

export const PARTS_FOLDER = "parts";

/** One entry point, in one format. */
export interface Bundle {
  readonly name: string;
  readonly format: "esm" | "cjs";
  /** A library exports its own names alone and keeps inner ones, for stack traces. A command need do neither. */
  readonly kind: "library" | "command";
}

/** Replaces the output of a split ES module build with the entry point's file and its parts. */
export function inParts(bundle: Bundle): Plugin {
  return {
    name: "parts",
    setup(build) {
      build.onEnd(async (result) => {
        if (result.errors.length > 0) return;
        const chunks = await regroup(result.outputFiles ?? [], bundle);
        result.outputFiles = await Promise.all(chunks.map((chunk) => minified(chunk, bundle)));
      });
    },
  };
}

/** A bundled CommonJS package asks for Node's own modules with `require`, which an ES module does not have. */
export const builtinsByImport: Plugin = {
  name: "builtins-by-import",
  setup(build) {
    build.onResolve({ filter: /^[\w:/]+$/ }, ({ kind, path }) =>
      kind === "require-call" && isBuiltin(path) ? { path: path.replace(/^node:/, ""), namespace: "builtin" } : null,
    );
    build.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `import builtin from "node:${path}"; module.exports = builtin;`,
    }));
  },
};

async function regroup(files: readonly OutputFile[], { name, format, kind }: Bundle): Promise<OutputChunk[]> {
  const sources = new Map(files.map(({ path, text }) => [path, text]));
  const extension = format === "esm" ? "mjs" : "js";
  const graph = await rollup({
    input: resolve("dist", `${name}.mjs`),
    external: (id) => !id.startsWith(".") && !sources.has(id),
    preserveEntrySignatures: kind === "library" ? "exports-only" : "allow-extension",
    treeshake: false,
    plugins: [
      {
        name: "esbuild-output",
        resolveId: (id, importer) => resolve(dirname(importer ?? "."), id),
        load: (id) => sources.get(id),
        // Rollup's own form also looks for a browser's `document`.
        resolveImportMeta: (property) =>
          format === "cjs" && property === "url" ? 'require("node:url").pathToFileURL(__filename).href' : null,
      },
    ],
  });
  const { output } = await graph.generate({
    format,
    entryFileNames: `${name}.${extension}`,
    chunkFileNames: (chunk) => `${PARTS_FOLDER}/${name}/${basename(chunk.name).replace(/-\w{8}$/, "")}.${extension}`,
    // In CommonJS, `import()` would start the ES module loader.
    dynamicImportInCjs: false,
    // No copy of a package's exports is made for `import * as z`.
    interop: (id) => (id && isBuiltin(id) ? "default" : "esModule"),
    externalLiveBindings: false,
    esModule: true,
    generatedCode: "es2015",
    hoistTransitiveImports: false,
  });
  return output.filter((file) => file.type === "chunk");
}

async function minified({ fileName, code }: OutputChunk, { format, kind }: Bundle): Promise<OutputFile> {
  const minify = { minifyWhitespace: true, minifySyntax: true, minifyIdentifiers: kind === "command" };
  // Told that CommonJS is its format, esbuild may shorten top-level names too.
  const { code: text } = await transform(code, { ...minify, format, target: "node20" });
  return { path: resolve("dist", fileName), text, contents: Buffer.from(text), hash: "" };
}
