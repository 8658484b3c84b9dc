import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, it } from "vitest";

/** Each part of the reading side may import those before it. */
const LAYERS = [
  "failure",
  "text",
  "system",
  "source",
  "evidence",
  "format",
  "transcript",
  "entwurf",
  "harness",
  "catalog",
  "search",
  "usage",
  "calls",
  "index",
];
/** What the other parts of `src/` may import. */
const MAY_IMPORT: Record<string, string[]> = {
  testing: ["system", "entwurf", "harness"],
  handoff: ["text", "system", "harness", "index"],
  cli: ["index", "calls", "handoff", "text", "transcript", "usage", "search", "catalog", "system"],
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
    const allowed = [
      partOf(file),
      "failure",
      ...(MAY_IMPORT[partOf(file)] ?? LAYERS.slice(0, LAYERS.indexOf(partOf(file)))),
    ];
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
