import { readFileSync } from "node:fs";
import type { World } from "./world";

/** Lays out a literal fixture with its side files, and gives its path. `change` is applied to every path and text. */
export function addFixture({ files }: World, name: string, change = (text: string): string => text): string {
  const stem = `fixtures/${name}`;
  const { path, sideFiles = {} } = JSON.parse(readFileSync(`${stem}.expected.json`, "utf8"));
  for (const [side, text] of Object.entries<string>(sideFiles)) files.addFile(change(side), change(text));
  return files.addFile(change(path), change(readFileSync(stem + /\.\w+$/.exec(path)?.[0], "utf8")));
}
