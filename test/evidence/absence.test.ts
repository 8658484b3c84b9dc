import { describe, expect, it, vi } from "vitest";
import type { MemoryProcess } from "../../src/testing";
import { mapRows } from "../support/calls";
import { claudeSession, machine, secondsAgo, verdict } from "../support/evidence";
import { FINISHED, RUNNING } from "../support/world";

const MAY_RUN = "tool-running working target-indeterminate";

describe.each(["pi", "gemini"] as const)("%s, which leaves no tie", (backend) => {
  it.each([
    [119, `unknown null ${MAY_RUN}`],
    [120, "gone no-process interrupted stopped resume"],
  ])("with no process, quiet for %i s", async (age, expected) => {
    const world = machine();
    expect(await verdict(world, world.session(backend, { steps: RUNNING, age }).id)).toBe(expected);
  });

  it.each<[string, number, MemoryProcess, string]>([
    ["an older process in any folder", 900, {}, `unknown untied-process ${MAY_RUN}`],
    ["another user's process", 900, { isOtherUser: true }, `unknown untied-process ${MAY_RUN}`],
    ["a suspended one", 900, { isSuspended: true }, "unknown untied-process tool-running stopped target-indeterminate"],
    ["one that began with the last event", 599, {}, `unknown untied-process ${MAY_RUN}`],
    ["a younger one elsewhere", 60, {}, "unknown untied-process interrupted stopped resume"],
    ["a younger one here", 60, { cwd: "app" }, "unknown untied-process interrupted stopped target-indeterminate"],
  ])("with %s", async (_, age, process, expected) => {
    const world = machine();
    world.system.addProcess(41, { name: backend, epochMs: secondsAgo(world, age), ...process });
    expect(await verdict(world, world.session(backend, { steps: RUNNING, age: 600 }).id)).toBe(expected);
  });

  it("withholds the command of a folder's newest session and of those written since the process began", async () => {
    const world = machine();
    const other = world.files.addFolder("other");
    const ids = [10, 20, 500].map((age) => world.session(backend, { age }).id);
    ids.push(...[600, 700].map((age) => world.session(backend, { age, cwd: other }).id));
    world.system.addProcess(41, { name: backend, cwd: world.app });
    world.system.addProcess(42, { name: backend, cwd: other });
    const withheld = (await mapRows(world)).filter((row) => !row.resumeCommand).map((row) => row.nativeId);
    expect(withheld).toEqual([ids[0], ids[1], ids[3]]);
    expect((await mapRows(world, { live: true })).map((row) => row.nativeId)).toEqual(withheld);
  });

  it("finds the process in a folder that the session names by a link, or whose folder cannot be asked", async () => {
    const world = machine();
    const { id } = world.session(backend, { cwd: world.files.addLink("link", world.app) });
    world.system.addProcess(41, { name: backend, cwd: world.app });
    expect(await verdict(world, id)).toMatch(/target-indeterminate$/);
    world.system.addProcess(41, { name: backend });
    expect(await verdict(world, id)).toMatch(/resume$/);
    world.system.processFiles = async () => null;
    expect(await verdict(world, id)).toMatch(/target-indeterminate$/);
  });
});

describe("a Claude Code session that no pid file names", () => {
  it("is gone at once, as after a closed terminal, beside one that runs", async () => {
    const world = machine();
    const [closed, open] = [claudeSession(world, { steps: RUNNING }), claudeSession(world)];
    world.system.addProcess(40, { name: "claude" });
    world.system.addProcess(41, { name: "claude", parentPid: 40 });
    world.pidFile(41, open.id, { procStart: "1000" });
    expect(await verdict(world, closed.id)).toBe("gone no-marker interrupted stopped resume");
  });

  it("is unknown while some claude has no pid file", async () => {
    const world = machine();
    world.system.addProcess(41, { name: "claude" });
    expect(await verdict(world, claudeSession(world, { steps: RUNNING }).id)).toBe(`unknown untied-process ${MAY_RUN}`);
  });

  it.each(["2.1.99", "1.9.400"])("is unknown in %s, whose pid files are not to be relied on", async (version) => {
    const world = machine();
    expect(await verdict(world, claudeSession(world, { steps: RUNNING }, version).id)).toBe(`unknown null ${MAY_RUN}`);
  });

  it("is unknown without the folder for them", async () => {
    const world = machine();
    const { id } = claudeSession(world, { steps: RUNNING });
    world.files.remove(".claude/sessions");
    expect(await verdict(world, id)).toBe(`unknown null ${MAY_RUN}`);
  });
});

describe("where the holder could be out of sight", () => {
  const now = Date.now();

  it.each([
    ["younger", 60, `unknown sandbox ${MAY_RUN}`, `unknown sandbox ${MAY_RUN}`],
    ["older", 900, "gone pid-file interrupted stopped resume", "gone no-process interrupted stopped resume"],
  ])("a sandbox %s than the marker or the turn", async (_, age, ofMarked, ofUnmarked) => {
    const world = machine({ nowMs: now, confinedSinceMs: now - age * 1000 });
    const [marked, unmarked] = [
      claudeSession(world, { steps: RUNNING }),
      world.session("pi", { steps: RUNNING, age: 600 }),
    ];
    const file = JSON.stringify({ pid: 41, sessionId: marked.id });
    world.files.addFile(".claude/sessions/41.json", file, secondsAgo(world, 600));
    expect([await verdict(world, marked.id), await verdict(world, unmarked.id)]).toEqual([ofMarked, ofUnmarked]);
  });

  it("a home on a network file system", async () => {
    const world = machine();
    const [marked, unmarked] = [claudeSession(world, { steps: RUNNING }), claudeSession(world, { steps: RUNNING })];
    world.pidFile(41, marked.id);
    world.system.addForeignFolder(".");
    for (const { id } of [marked, unmarked]) expect(await verdict(world, id)).toBe(`unknown elsewhere ${MAY_RUN}`);
  });

  it("a session whose folder is not here, or whose file is outside every home", async () => {
    const world = machine();
    const { id } = world.session("pi", { age: 600, cwd: "/workspace" });
    const copy = world.files.addFile("copy.jsonl", world.session("pi", { age: 600 }).text, secondsAgo(world, 600));
    for (const selector of [id, copy]) expect(await verdict(world, selector)).toMatch(/^unknown elsewhere /);
    world.system.addProcess(41, { name: "pi", cwd: world.app, epochMs: secondsAgo(world, 900) });
    expect(await verdict(world, copy)).toMatch(/target-indeterminate$/);
  });

  it("a process table that cannot be read", async () => {
    const world = machine({ listsProcesses: false });
    const { id } = claudeSession(world, { steps: RUNNING, age: 600 });
    expect(await verdict(world, id)).toBe(`unknown no-process-list ${MAY_RUN}`);
  });
});

describe("the cost", () => {
  const BACKENDS = ["pi", "omp", "codex", "gemini", "copilot", "claude-code"] as const;

  it("is one ps and one lsof, for all harnesses and rows", async () => {
    const world = machine();
    for (const [index, backend] of [...BACKENDS, ...BACKENDS].entries()) {
      world.session(backend, { steps: FINISHED });
      world.system.addProcess(41 + index, { name: backend.replace("-code", ""), cwd: world.app });
    }
    const listed = (await world.system.listProcesses()) ?? [];
    const status = { ticks: null, epochMs: secondsAgo(world, 60) };
    const ps = vi.spyOn(world.system, "listProcesses").mockResolvedValue(listed.map((each) => ({ ...each, status })));
    const lsof = vi.spyOn(world.system, "processFiles");
    expect(await mapRows(world)).toHaveLength(12);
    expect([ps.mock.calls.length, lsof.mock.calls.map(([pids]) => pids.length)]).toEqual([1, [12]]);
    world.pidFile(46, "not-yet-written");
    expect(await verdict(world, "not-yet")).toMatch(/^running /);
    expect(ps).toHaveBeenCalledTimes(2);
  });

  it("is nothing on an empty machine, for a session with a live pid file, or with processes off", async () => {
    const world = machine();
    const table = vi.spyOn(world.system, "listProcesses");
    await mapRows(world);
    world.pidFile(41, claudeSession(world).id);
    world.system.addProcess(41);
    await mapRows(world);
    for (const backend of BACKENDS) world.session(backend);
    const evidence = (await mapRows(world, { processes: false })).map(({ process }) => process);
    expect(evidence).toEqual(Array(7).fill({ status: "unknown", pid: null, evidence: null }));
    expect(table).not.toHaveBeenCalled();
  });
});
