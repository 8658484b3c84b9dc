import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { run } from "../support/command";
import { onDisk } from "../support/world";
import { REPOSITORY } from "./support/sandbox";

const BUNDLES = readdirSync(join(REPOSITORY, "dist"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".js"))
  .sort();
const built = (file: string): string => readFileSync(join(REPOSITORY, "dist", file), "utf8");

test("the notices cover the packages of every bundle, and none that is only a tool", () => {
  const names = [...built("THIRD-PARTY-NOTICES.txt").matchAll(/^={80}\n(\S+) /gm)].map(([, name]) => name);
  // content-type is inside the MCP SDK's own files, and fzstd is the reading side's.
  const bundled = ["@modelcontextprotocol/server", "content-type", "fzstd", "hono", "which", "yaml", "zod"];
  expect(names).toEqual(expect.arrayContaining(bundled));
  expect(names).not.toContain("@modelcontextprotocol/client");
});

test.each([
  ["prompts/list", ["parts/sitrep-handoff/server.js"]],
  ["/api/v1/workspace", ["parts/handoff/routes.js", "parts/sitrep-handoff/routes.js"]],
])("the code for %s is only in %j", (mark, files) => {
  expect(BUNDLES.filter((file) => built(file).includes(mark))).toEqual(files);
});

test.each(["index.js", "index.mjs"])("%s answers a sound call where zod is not installed", async (entry) => {
  const world = onDisk();
  for (const part of ["dist", "node_modules/neverthrow"]) {
    cpSync(join(REPOSITORY, part), world.path(`bare/${part}`), { recursive: true });
  }
  const script = `import("./dist/${entry}").then((root) => root.mapSessions({ limit: 1 })).then((r) => console.log(r.isOk()))`;
  const ran = await run(process.execPath, ["-e", script], {
    cwd: world.path("bare"),
    env: { HOME: world.system.home() },
  });
  expect(ran).toMatchObject({ code: 0, stdout: "true\n" });
});

test("zod's own code is in the commands alone", () => {
  const holders = BUNDLES.filter((file) => built(file).includes("$ZodString"));
  expect(holders).not.toEqual([]);
  expect(holders.filter((file) => !file.includes("sitrep"))).toEqual([]);
});
