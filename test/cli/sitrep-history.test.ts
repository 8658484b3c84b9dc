import { spawn } from "node:child_process";
import { once } from "node:events";
import { linkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { size } from "../../src/cli/report/cells";
import { searchSessions, sumUsage } from "../../src/index";
import { value } from "../support/calls";
import { BIN, onTerminal, sitrep } from "../support/command";
import { jsonl, onDisk, TOOLS, type World } from "../support/world";

const reply = (tokens: number) => ({ reply: "done", tokens });
const isLinux = process.platform === "linux";

function spent(): World {
  const world = onDisk();
  world.session("pi", {
    model: "claude-opus-4-5",
    steps: [{ user: "go" }, reply(4_000_000)],
    cwd: "/srv/\u001b[31m청구서/backend",
  });
  world.session("pi", { model: "house-model", steps: [{ user: "go" }, reply(1234)], age: 5 });
  world.session("antigravity");
  return world;
}

/** Makes a history seem larger by so many times 8 MB, which take no room on the disk. */
function pad(world: World, times: number): void {
  const { path } = world.session("claude-code", { age: 160, steps: [{ user: "padding" }] });
  world.files.append(path, jsonl({ type: "attachment", filler: "-".repeat(1000) }).repeat(8200));
  for (let link = 1; link < times; link++) linkSync(path, path.replace(".jsonl", `-${link}.jsonl`));
}

describe("sitrep usage", () => {
  it("prints exact figures into a pipe, and says what they leave out", async () => {
    const { code, stdout, stderr } = await sitrep(spent(), "usage", "-a", "--by", "model");
    expect([code, stderr]).toEqual([0, ""]);
    expect(stdout.split("\n").slice(0, 4)).toEqual([
      "model            requests  input  output  cache read  cache write    cost",
      "claude-opus-4-5         1      0       0   4,000,000            0   $2.00",
      "house-model             1      0       0       1,234            0      *-",
      "total                   2      0       0   4,001,234            0  *$2.00",
    ]);
    expect(stdout).toMatch(/list-price estimate.*\n\* 1 request unpriced.*\n.*record no tokens.*antigravity/);
  });

  it.runIf(isLinux).each([120, 80, 40, 24])("fits %i columns, with a bar where there is room", async (columns) => {
    const lines = await onTerminal(spent(), columns, 40, "usage --by project");
    expect(lines.filter((line) => size(line) > columns || line.includes("\u001b"))).toEqual([]);
    expect(lines[1]).toMatch(columns < 80 ? /backend.*\$2\.00/ : /backend.*4\.00M.*\$2\.00 +█{6,}$/);
  });

  it("answers when there is nothing, and refuses an unknown group or session", async () => {
    const world = onDisk();
    expect(await sitrep(world, "usage")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("No requests since"),
    });
    expect(await sitrep(world, "usage", "--by", "week")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("day, session"),
    });
    expect(await sitrep(world, "usage", "abcdef")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("not-found"),
    });
  });
});

describe("sitrep search", () => {
  it("prints each row with its matches, and where it looked when there is none", async () => {
    const world = onDisk();
    const { id } = world.session("pi", {
      steps: [{ user: "why does\n--force \u001b[2Jfail?" }, { reply: "--FORCE is gone" }],
    });
    const { stdout } = await sitrep(world, "search", "--", "--force");
    expect(stdout).toMatch(
      new RegExp(`${id.slice(0, 8)}[^]*person: why does --force fail\\?\n +assistant: --FORCE is gone\n$`),
    );
    expect(await sitrep(world, "search", "walrus")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/--in-tools.*~\/\.pi/s),
    });
    for (const args of [[], [""], ["--edited", ""]]) expect((await sitrep(world, "search", ...args)).code).toBe(2);
  });

  it.runIf(isLinux).each([100, 40])("highlights the phrase, and keeps it within %i columns", async (columns) => {
    const world = onDisk();
    world.session("pi", { steps: [{ user: `${"테스트 ".repeat(40)}the Walrus ${"sleeps ".repeat(40)}` }] });
    const lines = await onTerminal(world, columns, 40, "search walrus", { NO_COLOR: "" });
    expect(lines.at(-1)).toContain("mWalrus\u001b[0m");
    expect(lines.filter((line) => size(line) > columns)).toEqual([]);
  });
});

it("gives the library's answers from two threads", async () => {
  const world = onDisk();
  const sessions = Array.from({ length: 120 }, (_, index) =>
    world.session(index % 2 ? "pi" : "codex", {
      age: 100 + index,
      steps: [{ user: `task ${index % 3} of many` }, reply(index + 1)],
    }),
  );
  for (const { path } of sessions.filter((_, index) => index % 10 === 1)) world.files.append(path, "{ torn\n");
  pad(world, 40);
  const { system } = world;
  const json = async (...args: string[]) => JSON.parse((await sitrep(world, ...args, "--json")).stdout);
  const [usage, expected] = [
    await json("usage", "-a", "--by", "session"),
    await value(sumUsage({ system, all: true, by: "session" })),
  ];
  expect([usage.groups, new Set(usage.diagnostics)]).toEqual([expected.groups, new Set(expected.diagnostics)]);
  expect([usage.groups.length, usage.diagnostics.length]).toEqual([120, 12]);
  const { rows } = await value(searchSessions("task 1 of", { system, limit: 30, processes: false }));
  expect(await json("search", "task 1 of", "--limit", "30", "--no-processes")).toMatchObject({ rows, hasMore: true });
}, 60_000);

it.runIf(isLinux)(
  "shows progress on a terminal, and clears it when Ctrl-C ends the search",
  async () => {
    const world = onDisk();
    pad(world, 3000);
    const command = `exec "${process.execPath}" "${BIN}" search walrus`;
    const child = spawn("script", ["-qec", command, "/dev/null"], { env: { ...TOOLS, HOME: world.system.home() } });
    let shown = "";
    child.stdout.on("data", (chunk) => {
      const wasWaiting = !shown.includes(" of 3000");
      shown += chunk;
      if (wasWaiting && shown.includes(" of 3000")) child.stdin.write("\u0003");
    });
    const [code] = await once(child, "close");
    expect([code, shown]).toEqual([130, expect.stringMatching(/^\rSearching: .*\r {20,}\r$/s)]);
  },
  60_000,
);
