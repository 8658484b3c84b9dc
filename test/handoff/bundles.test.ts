import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "./support/sandbox";

const built = (file: string): string => readFileSync(join(REPOSITORY, "dist", file), "utf8");

test("the notices cover the packages of every bundle, and none that is only a tool", () => {
  const names = [...built("THIRD-PARTY-NOTICES.txt").matchAll(/^={80}\n(\S+) /gm)].map(([, name]) => name);
  // content-type is inside the MCP SDK's own files, and fzstd is the reading side's.
  const bundled = ["@modelcontextprotocol/server", "content-type", "fzstd", "hono", "which", "yaml", "zod"];
  expect(names).toEqual(expect.arrayContaining(bundled));
  expect(names).not.toContain("@modelcontextprotocol/client");
});

test.each([
  ["prompts/list", ["sitrep-handoff-server.js"]],
  ["/api/v1/workspace", ["handoff.js", "sitrep-handoff-serve.js"]],
])("the code for %s is only in %j", (mark, files) => {
  const bundles = readdirSync(join(REPOSITORY, "dist")).filter((file) => file.endsWith(".js"));
  expect(bundles.filter((file) => built(file).includes(mark))).toEqual(files);
});
