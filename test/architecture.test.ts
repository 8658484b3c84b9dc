import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, it } from "vitest";

/** What each part of `src/` may import, besides itself and `failure.ts`. */
const MAY_IMPORT: Record<string, string[]> = {
  failure: [],
  text: [],
  system: [],
  store: ["system"],
  evidence: ["system"],
  harness: ["system", "evidence"],
  transcript: ["system", "store", "harness", "text"],
  session: ["system", "store", "harness", "transcript"],
  index: ["system", "store", "harness", "transcript", "session", "text"],
  testing: ["system", "store"],
  handoff: ["text"],
  cli: ["index", "handoff", "text"],
};

const FILES = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"));
const partOf = (file: string): string => file.split(/[/.]/)[0] ?? "";

function importsOf(file: string): string[] {
  const specifiers = readFileSync(join("src", file), "utf8").matchAll(/(?:from |import\()"([^"]+)"/g);
  return [...specifiers].map(([, path = ""]) =>
    path.startsWith(".") ? relative("src", join("src", dirname(file), path)) : `package:${path}`,
  );
}

function localImportsOf(file: string): string[] {
  return importsOf(file).flatMap(
    (path) => FILES.find((each) => each === `${path}.ts` || each === `${path}/index.ts`) ?? [],
  );
}

it("imports one way", () => {
  const strays = FILES.flatMap((file) => {
    const allowed = [partOf(file), "failure", ...(MAY_IMPORT[partOf(file)] ?? [])];
    return localImportsOf(file).flatMap((path) => (allowed.includes(partOf(path)) ? [] : `${file} -> ${path}`));
  });
  expect(strays).toEqual([]);
});

it("has no cycle", () => {
  const cleared = new Set<string>();
  const visit = (file: string, trail: string[]): void => {
    expect(trail).not.toContain(file);
    if (!cleared.has(file)) for (const next of localImportsOf(file)) visit(next, [...trail, file]);
    cleared.add(file);
  };
  for (const file of FILES) visit(file, []);
});

it("reaches the OS from the reading side only through system/, and there neither writes nor spawns", () => {
  const reading = FILES.filter((file) => !["handoff", "cli"].includes(partOf(file)));
  const touching = reading.filter((file) =>
    importsOf(file).some((path) => /^package:node:(?:fs|os|net|child_process)/.test(path)),
  );
  expect([...new Set(touching.map(partOf))]).toEqual(["system"]);
  for (const bundle of ["index.js", "index.mjs", "sitrep.js"]) {
    expect(readFileSync(join("dist", bundle), "utf8")).not.toMatch(/child_process|writeFile|mkdir|O_WRONLY|SITREP_/);
  }
});
