import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "tsup";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { type Ran, run } from "../support/command";

const folder = mkdtempSync(join(tmpdir(), "sitrep-"));

beforeAll(() => build({ config: false, entry: ["src/cli/output.ts"], format: "cjs", outDir: folder, silent: true }));
afterAll(() => rmSync(folder, { recursive: true }));

/** Runs a shell line in which `$NODE` is Node, and `program` runs `script` with the module's exports in scope. */
function shell(line: string, script = ""): Promise<Ran> {
  const SCRIPT = `const { write, drained, print, printJson } = require("./output.js"); (async () => { ${script} })()`;
  const env = { HOME: folder, PATH: "/usr/bin:/bin", NODE: process.execPath, BIN: resolve("bin"), SCRIPT };
  return run("/bin/sh", ["-c", `program() { "$NODE" -e "$SCRIPT"; }; ${line}`], { cwd: folder, env });
}

it.each(["rows", "items", "other"])("prints a long list of %s as JSON.stringify does", async (key) => {
  const list = Array.from({ length: 151 }, (_, n) => ({ n }));
  for (const value of [{ [key]: list }, { before: 1, [key]: list, after: [2] }]) {
    const { stdout } = await shell("program", `printJson({ ...${JSON.stringify(value)}, absent: undefined })`);
    expect(stdout).toBe(`${JSON.stringify(value)}\n`);
  }
});

it.each([1, 60])("prints no half of an emoji in %i rows, nor around them", async (count) => {
  const script = String.raw`printJson({ rows: Array(${count}).fill({ id: "a\ud83d" }), "\ude00": ["\ud83d"] })`;
  const { stdout } = await shell("program", script);
  expect(JSON.parse(stdout)).toEqual({ rows: Array(count).fill({ id: "a\ufffd" }), "\ufffd": ["\ufffd"] });
});

it.runIf(existsSync("/dev/full")).each([
  ["sitrep", "--json"],
  ["sitrep", "--help"],
  ["sitrep-handoff", "hosts"],
  ["sitrep-handoff", "serve --port 0"],
])("%s %s names a full disk in one line", async (name, args) => {
  const { code, stderr } = await shell(`"$NODE" "$BIN/${name}.js" ${args} > /dev/full`);
  expect(stderr).toMatch(new RegExp(`^${name}: cannot write the output: ENOSPC[^\n]*\n$`));
  expect(code).toBe(1);
});

it("fails when a file takes only a part of a write", async () => {
  const { code, stderr } = await shell('trap "" XFSZ; ulimit -f 1; program > cut', 'write("x".repeat(5000))');
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^[^\n]*EFBIG[^\n]*\n$/)]);
  expect(readFileSync(join(folder, "cut"), "utf8")).toMatch(/^x+$/);
});

// Touching `process.stdout` makes a pipe non-blocking, as a parent process may have left it.
describe.each([
  ["blocks", ""],
  ["does not block", "process.stdout;"],
])("a pipe that %s", (_, prepare) => {
  it("gets every byte in order, however late it is read", async () => {
    const script = `${prepare} for (const letter of "aé한") print(letter.repeat(2e5));`;
    const { stdout } = await shell("program | (sleep 0.3; cat)", script);
    expect(stdout).toBe([..."aé한"].map((letter) => `${letter.repeat(2e5)}\n`).join(""));
  });

  it("holds back a writer that awaits it", async () => {
    const script = `${prepare} let queued = 0;
      for (let n = 0; n < 50; n++) {
        write("x".repeat(1e5));
        await drained();
        if (${prepare !== ""}) queued += process.stdout.writableLength;
      }
      console.error(queued, require("node:fs").existsSync("reading"));`;
    const { stdout, stderr } = await shell("rm -f reading; program | (sleep 0.3; touch reading; wc -c)", script);
    expect([Number(stdout), stderr]).toEqual([5e6, "0 true\n"]);
  });

  it("tells an endless writer that its reader has gone, which is no error", async () => {
    const script = `${prepare} do write("x".repeat(1e5)); while (await drained()); print("dropped");`;
    const ran = await shell('(program; echo "exit $?" >&2) | (sleep 0.2; head -c 3)', script);
    expect(ran).toEqual({ code: 0, stdout: "xxx", stderr: "exit 0\n" });
  });
});
