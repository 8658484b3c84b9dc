import { describe, expect, it } from "vitest";
import { buildSituation, mapSessions, type ProcessStart } from "../../src/index";
import type { Step } from "../../src/testing";
import { mapRows, peek, value } from "../support/calls";
import { FINISHED, inMemory, RUNNING } from "../support/world";

const PERMISSION = { status: "waiting", waitingFor: "permission prompt" };
const NO_START: ProcessStart = { ticks: null, epochMs: null };

describe("Claude Code's pid file", () => {
  it.each<[string, readonly Step[], object, Partial<ProcessStart> | null, string]>([
    ["a permission prompt", RUNNING, PERMISSION, {}, "running needs-input process target-live"],
    ["a background agent's prompt", FINISHED, PERMISSION, {}, "running needs-input process target-live"],
    ["a running tool", RUNNING, {}, {}, "running tool-running transcript target-live"],
    ["Esc before any output", RUNNING.slice(0, 1), { status: "idle" }, {}, "running interrupted process target-live"],
    ["a finished turn", FINISHED, { status: "idle" }, {}, "running waiting-for-user transcript target-live"],
    [
      "the user's own menu",
      FINISHED,
      { status: "waiting", waitingFor: "dialog open" },
      {},
      "running waiting-for-user transcript target-live",
    ],
    ["a kill at a prompt", RUNNING, PERMISSION, null, "gone interrupted process null"],
    ["a kill after the turn", FINISHED, {}, null, "gone waiting-for-user transcript null"],
    ["a reused pid", RUNNING, {}, { ticks: "2000" }, "gone interrupted process null"],
    [
      "another container",
      RUNNING,
      { pidDomain: "linux:0:pid:[1]" },
      null,
      "unknown tool-running transcript target-indeterminate",
    ],
    [
      "a present pid where the OS gives no start time",
      RUNNING,
      PERMISSION,
      NO_START,
      "unknown tool-running transcript target-indeterminate",
    ],
  ])("tells %s", async (_, steps, fields, start, expected) => {
    const world = inMemory();
    const { id } = world.session("claude-code", { steps });
    world.pidFile(41, id, { procStart: "1000", pidDomain: "memory", ...fields });
    if (start) world.system.addProcess(41, start);
    const row = await peek(world, id);
    expect(`${row.process.status} ${row.state} ${row.stateSource} ${row.resumeBlockedBy}`).toBe(expected);
    if (row.state === "interrupted")
      expect([row.pendingTools, row.tools.filter(({ status }) => status === "running")]).toEqual([[], []]);
  });

  it("believes the live one of two files, and says nothing of a session that no file names", async () => {
    const world = inMemory();
    const [named, other] = [world.session("claude-code", { age: 9 }), world.session("claude-code", { steps: RUNNING })];
    for (const pid of [41, 42, 43]) world.pidFile(pid, named.id);
    world.system.addProcess(42);
    expect(await mapRows(world)).toMatchObject([
      { nativeId: other.id, process: { status: "unknown", pid: null }, state: "tool-running" },
      { nativeId: named.id, process: { status: "running", pid: 42 } },
    ]);
  });

  it("keeps a running session listed, however quiet, and makes a row of one with no transcript", async () => {
    const world = inMemory();
    const quiet = world.session("claude-code", { id: "no-uuid", age: 9e6, record: {} });
    world.session("claude-code");
    for (const [pid, id] of [
      [41, quiet.id],
      [42, "just-started"],
    ] as const) {
      world.pidFile(pid, id);
      world.system.addProcess(pid);
    }
    world.pidFile(43, "never-wrote-and-died");
    const fresh = {
      nativeId: "just-started",
      cwd: world.app,
      identity: "no-transcript",
      transcriptPath: null,
      process: { status: "running", pid: 42 },
    };
    expect(await value(mapSessions({ system: world.system, limit: 1 }))).toMatchObject({
      rows: [fresh, { nativeId: quiet.id }],
      omitted: 1,
    });
    expect((await value(buildSituation({ system: world.system, limit: 0 }))).rows).toMatchObject([
      { gardenId: quiet.gardenId },
    ]);
    expect(await peek(world, "just-")).toMatchObject(fresh);
  });

  it("reads no key file, and names a pid file that it cannot use", async () => {
    const world = inMemory();
    world.system.deny(world.files.addFile(".claude/sessions/41.abc.key", "secret"));
    const paths = [world.files.addFile(".claude/sessions/41.json", "{"), world.pidFile(42, "s", { pid: -1 })];
    expect((await value(mapSessions({ system: world.system }))).diagnostics.map(({ path }) => path)).toEqual(paths);
  });
});

it.each<[string, number | null, string]>([
  ["older than it", -60_000, "running"],
  ["younger than it, so the pid was reused", 60_000, "gone"],
  ["missing", null, "gone"],
])("judges a Copilot lock whose process is %s", async (_, offsetMs, status) => {
  const world = inMemory();
  const lockedMs = world.system.now() - 3_600_000;
  const { path } = world.session("copilot");
  world.files.addFile(`${path}/../inuse.41.lock`, "41", lockedMs);
  if (offsetMs !== null) world.system.addProcess(41, { epochMs: lockedMs + offsetMs });
  expect((await mapRows(world))[0]?.process).toEqual({ status, pid: 41, evidence: "lock" });
});

it("tells a held Codex lock from one that was left behind, and from none", async () => {
  const world = inMemory();
  const locks = [1, 2, 3].map(
    (age) => `.codex/thread-writer-locks/${world.session("codex", { age, steps: RUNNING }).id}.lock`,
  );
  const [held] = locks.slice(0, 2).map((path) => world.files.addFile(path, ""));
  world.system.addLock(held ?? "", 41);
  expect((await mapRows(world)).map((row) => `${row.process.status} ${row.state}`)).toEqual([
    "running tool-running",
    "gone interrupted",
    "unknown tool-running",
  ]);
});
