// Compiling a command takes longer than its work. So the build keeps V8's bytecode for the Node that ran it, and this
// loads the command's files with that. Any other Node finds none, and compiles the same files as usual.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

interface Command {
  main(argv: readonly string[]): Promise<number>;
}

const modules = new Map<string, { exports: unknown }>();

/** Every file that has been loaded, for the build to keep the bytecode of. */
export const compiledFiles: Map<string, Script> = new Map();

export function bytecodePath(file: string): string {
  return `${file}.v8-${process.versions.v8}`;
}

export function loadCommand(name: string): Command {
  return load(join(__dirname, `${name}.js`)) as Command;
}

/** Runs a command with the process's arguments, and sets the exit code. */
export async function runCommand(name: string): Promise<void> {
  process.exitCode = await loadCommand(name).main(process.argv.slice(2));
}

function load(file: string): unknown {
  const known = modules.get(file);
  if (known) return known.exports;
  const module = { exports: {} };
  modules.set(file, module);
  const source = `(function(exports,require,module,__filename,__dirname){${readFileSync(file, "utf8")}\n})`;
  // V8 refuses bytecode that was made under other flags.
  const cachedData = existsSync(bytecodePath(file)) ? readFileSync(bytecodePath(file)) : undefined;
  const script = new Script(source, { filename: file, cachedData });
  compiledFiles.set(file, script);
  const folder = dirname(file);
  const requireHere = (id: string): unknown => (id.startsWith(".") ? load(join(folder, id)) : require(id));
  script.runInThisContext()(module.exports, requireHere, module, file, folder);
  return module.exports;
}
