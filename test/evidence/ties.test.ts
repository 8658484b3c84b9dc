import { basename, dirname } from "node:path";
import { describe, expect, it, vi } from "vitest";
import type { MemorySystem } from "../../src/testing";
import { mapRows } from "../support/calls";
import { claudeSession, machine, secondsAgo, verdict } from "../support/evidence";
import { jsonl, type Made, RUNNING, type World } from "../support/world";

const LIVE = "tool-running working target-live";
const DEAD = "interrupted stopped resume";
const MAY_RUN = "tool-running working target-indeterminate";

describe("Claude Code on macOS", () => {
  it.each([
    ["Tue Sep  1 19:27:02 2026", `running pid-file ${LIVE}`],
    ["Tue Sep  1 19:27:04 2026", `unknown pid-file ${MAY_RUN}`],
    ["Tue Sep  1 19:20:00 2026", `gone pid-file ${DEAD}`],
  ])("compares the start time %s with ps's", async (procStart, expected) => {
    const world = machine();
    const { id } = claudeSession(world, { steps: RUNNING });
    world.pidFile(41, id, { procStart });
    world.system.addProcess(41, { name: "claude", ticks: null, epochMs: Date.parse("2026-09-01T19:27:02Z") });
    expect(await verdict(world, id)).toBe(expected);
  });
});

describe("Codex", () => {
  const lockOf = (world: World, { id }: Made): string =>
    world.files.addFile(`.codex/thread-writer-locks/${id}.lock`, "");

  it("runs while a codex has its lock open, and stays gone once the lock is swept away", async () => {
    const world = machine();
    const [open, swept] = [world.session("codex", { steps: RUNNING }), world.session("codex", { steps: RUNNING })];
    world.system.addProcess(41, { name: "codex", cwd: world.app, open: [lockOf(world, open)] });
    expect(await verdict(world, open.id)).toBe(`running lock ${LIVE}`);
    expect(await verdict(world, swept.id)).toBe(`gone no-marker ${DEAD}`);
  });

  it("runs by its rollout in a build without locks, and not by one of another home", async () => {
    const world = machine();
    const { id, path } = world.session("codex", { steps: RUNNING });
    const foreign = world.files.addFile(`/other/sessions/rollout-2027-01-01T00-00-00-${world.newId()}.jsonl`, "");
    world.system.addProcess(41, { name: "codex", open: [path, foreign] });
    expect(await verdict(world, id)).toBe(`running open-file ${LIVE}`);
    expect(await mapRows(world)).toHaveLength(1);
  });

  it("where no lock can be seen, is gone only if every codex can be inspected", async () => {
    const world = machine();
    const session = world.session("codex", { steps: RUNNING });
    lockOf(world, session);
    world.system.lockHolders = (files) => files.map(() => ({ status: "unknown", pid: null }));
    expect(await verdict(world, session.id)).toBe(`gone lock ${DEAD}`);
    world.system.addProcess(41, { name: "codex", isOtherUser: true });
    expect(await verdict(world, session.id)).toBe(`unknown lock ${MAY_RUN}`);
  });

  it("offers the command that reattaches to its daemon", async () => {
    const world = machine();
    const session = world.session("codex", { steps: RUNNING });
    world.system.addProcess(41, { name: "codex", open: [lockOf(world, session)] });
    world.files.addFile(".codex/app-server-daemon/daemon.pid", JSON.stringify({ pid: 41 }));
    expect(await verdict(world, session.id)).toBe("running lock tool-running working resume");
  });

  it.each([
    ["resumed after the turn died", { epochMs: Date.now() }, "interrupted stopped"],
    ["suspended", { epochMs: 1, isSuspended: true }, "tool-running stopped"],
  ])("is stopped when %s", async (_, process, expected) => {
    const world = machine();
    const session = world.session("codex", { steps: RUNNING, age: 600 });
    world.system.addProcess(41, { name: "codex", open: [lockOf(world, session)], ...process });
    expect(await verdict(world, session.id)).toBe(`running lock ${expected} target-live`);
  });
});

describe("Copilot", () => {
  function killedAndListed(openedAge: number): [World<MemorySystem>, Made] {
    const world = machine();
    const session = world.session("copilot", { steps: RUNNING, age: 600 });
    const entry = { openedAt: new Date(secondsAgo(world, openedAge)).toISOString() };
    world.files.addFile(".copilot/open-sessions-state.json", JSON.stringify({ [session.id]: entry }));
    return [world, session];
  }

  it("may be open between a resume and its first prompt", async () => {
    const [world, { id }] = killedAndListed(50);
    expect(await verdict(world, id)).toBe(`gone open-list ${DEAD}`);
    world.system.addProcess(41, { name: "copilot" });
    expect(await verdict(world, id)).toBe("unknown open-list interrupted stopped target-indeterminate");
  });

  it("is gone by its own dead lock, although an older Copilot runs", async () => {
    const [world, { id, path }] = killedAndListed(700);
    world.files.addFile(`${dirname(path)}/inuse.42.lock`, "42", secondsAgo(world, 700));
    world.system.addProcess(41, { name: "copilot", cwd: world.app, epochMs: secondsAgo(world, 900) });
    expect(await verdict(world, id)).toBe(`gone lock ${DEAD}`);
  });

  it("lists no old session's folder unless a Copilot runs, and then finds the quietest", async () => {
    const world = machine();
    const { id, path } = world.session("copilot", { age: 9e6 });
    world.files.addFile(`${dirname(path)}/inuse.41.lock`, "41");
    const list = vi.spyOn(world.system, "list");
    await mapRows(world);
    expect(list).not.toHaveBeenCalledWith(dirname(path));
    world.system.addProcess(41, { name: "copilot" });
    expect(await mapRows(world, { sinceSeconds: 60 })).toMatchObject([{ nativeId: id, process: { pid: 41 } }]);
  });
});

describe("OMP", () => {
  const OMP = { name: "omp", terminal: "/dev/pts/3" };
  const CLIENT = ".omp/run/daemons/0a1b/clients/41-7f.json";

  function inTerminal(): [World<MemorySystem>, Made, Made] {
    const world = machine();
    const [named, other] = [world.session("omp", { steps: RUNNING }), world.session("omp", { steps: RUNNING })];
    world.system.addProcess(41, OMP);
    world.files.addFile(CLIENT, "{}");
    world.files.addFile(".omp/agent/terminal-sessions/pts-3", `${world.app}\n${named.path}\n`, secondsAgo(world, 30));
    return [world, named, other];
  }

  it("is tied by its terminal's breadcrumb, or before that by an open transcript", async () => {
    const [world, named, other] = inTerminal();
    const both = async (): Promise<string[]> => [await verdict(world, named.id), await verdict(world, other.id)];
    expect(await both()).toEqual([`running breadcrumb ${LIVE}`, `gone no-marker ${DEAD}`]);
    world.system.addProcess(41, { ...OMP, open: [other.path] });
    expect(await both()).toEqual([`gone no-marker ${DEAD}`, `running open-file ${LIVE}`]);
  });

  it("is listed with a transcript outside every home", async () => {
    const [world, named] = inTerminal();
    const path = world.files.addFile(`kept/${basename(named.path)}`, named.text);
    world.files.remove(named.path);
    world.files.addFile(".omp/agent/terminal-sessions/pts-3", `${world.app}\n${path}\n`);
    expect(await mapRows(world, { live: true })).toMatchObject([{ transcriptPath: path, process: { pid: 41 } }]);
  });

  it("is listed before its transcript exists", async () => {
    const [world, named] = inTerminal();
    world.files.remove(named.path);
    const row = { nativeId: named.id, cwd: world.app, identity: "no-transcript" };
    expect(await mapRows(world, { live: true })).toMatchObject([row]);
  });

  it.each<[string, (world: World<MemorySystem>, named: Made) => unknown]>([
    ["it has no client file", (world) => world.files.remove(CLIENT)],
    ["another OMP has the terminal", (world) => world.system.addProcess(42, OMP)],
    [
      "the breadcrumb is older than it",
      (world) => world.system.addProcess(41, { ...OMP, epochMs: world.system.now() }),
    ],
    [
      "the session has exited since",
      (world, { path }) => {
        const timestamp = new Date(world.system.now()).toISOString();
        world.files.append(path, jsonl({ type: "custom", customType: "session_exit", timestamp }));
      },
    ],
  ])("concludes nothing about any session when %s", async (_, change) => {
    const [world, named, other] = inTerminal();
    change(world, named);
    for (const { id } of [named, other]) expect(await verdict(world, id)).toMatch(/^unknown untied-process /);
  });

  it("counts a program that embeds it, by its log", async () => {
    const [world, , other] = inTerminal();
    world.system.addProcess(50, { name: "node", open: [other.path] });
    world.files.addFile(".omp/logs/omp.2027-01-02.50.log", "");
    expect(await verdict(world, other.id)).toBe(`running open-file ${LIVE}`);
  });
});
