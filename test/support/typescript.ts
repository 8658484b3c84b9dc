import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Ran, run } from "./command";

/** Compiles the `.mts` and `.cts` files of a folder strictly, as a user of the package would. */
export function compile(folder: string, moduleResolution: "node16" | "bundler"): Promise<Ran> {
  const compilerOptions = {
    strict: true,
    target: "es2022",
    module: moduleResolution === "bundler" ? "preserve" : "node16",
    moduleResolution,
    types: ["node"],
    typeRoots: [resolve("node_modules/@types")],
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["*.mts", "*.cts"] }));
  return run(process.execPath, [resolve("node_modules/typescript/bin/tsc")], { cwd: folder, env: {} });
}
