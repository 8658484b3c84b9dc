import { dirname } from "node:path";

/** The folder that holds package.json. This file and every bundle lie exactly one level below it. */
export function packageRoot(): string {
  return dirname(__dirname);
}
