// Which sessions there are: each once, in the right order, and none lost to a fault of another.
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { buildSituation, mapSessions, peekSession } from "../../src/index";
import type { Step } from "../../src/testing";
import { abortAtFirstPause, mapRows, reason, value } from "../support/calls";
import { FINISHED, inMemory, jsonl, metered, WORLDS } from "../support/world";
import { zstdFrame } from "../support/zstd";

const DAY = 86_400;

it("orders a file from the future by its last event", async () => {
  const world = inMemory();
  const { system } = world;
  const [old, recent] = [world.citizen({ age: 3 * DAY }), world.citizen({ age: 5 })];
  world.files.addFile(old.path, old.text, system.now() + 30 * DAY * 1000);
  for (const list of [mapSessions, buildSituation]) {
    expect(await value(list({ system, all: true, sinceSeconds: 9 * DAY, limit: 1 }))).toMatchObject({
      rows: [{ nativeId: recent.id }],
      omitted: 1,
    });
    expect(await value(list({ system }))).toMatchObject({ rows: [{ nativeId: recent.id }], omitted: 0 });
  }
  expect((await mapRows(world)).map(({ activity }) => activity)).toEqual(["active", "done"]);
});

it("counts past the limit only what would be a row, and keeps the diagnostics of the rest", async () => {
  const world = inMemory();
  const [, empty] = [world.session("pi", { age: 1 }), world.session("pi", { age: 2 }), world.session("pi", { age: 3 })];
  world.session("pi", { age: 4, steps: [] });
  world.files.addFile(empty.path, "", world.system.now() - 2000);
  expect(await value(mapSessions({ system: world.system, limit: 1 }))).toMatchObject({
    omitted: 1,
    diagnostics: [{ reason: "unrecognised", path: empty.path }],
  });
});

it("lists a session in which nothing was asked only while it has a record, and offers no command for it", async () => {
  const world = inMemory();
  const [bare, recorded] = [world.session("omp", { steps: [] }), world.citizen({ steps: [] })];
  expect(await mapRows(world)).toMatchObject([{ nativeId: recorded.id }]);
  expect(await value(peekSession(bare.id, { system: world.system }))).toMatchObject({
    resumeCommand: null,
    resumeBlockedBy: "not-resumable",
  });
});

describe.each(WORLDS)("%s", (_, makeWorld) => {
  it("counts a subagent once, however many links lead to it", async () => {
    const world = makeWorld();
    const { id, path } = world.session("claude-code");
    const folder = `${path.replace(".jsonl", "")}/subagents`;
    const line = { type: "user", isSidechain: true, agentId: "a1", sessionId: id, message: { content: "look" } };
    world.files.addFile(`${folder}/agent-a1.jsonl`, `${JSON.stringify(line)}\n`);
    world.files.addLink(`${folder}/loop`, ".");
    expect(await mapRows(world)).toMatchObject([{ subagents: 1 }]);
  });
});

it("opens no other harness's files for the subagents of one old session", async () => {
  const world = inMemory();
  const old = world.session("claude-code", { age: 90 * DAY });
  world.files.addFile(old.path, old.text);
  const shown = world.session("codex");
  for (let n = 1; n <= 30; n++) world.session("codex", { age: (n + 1) * DAY });
  const { system, opened } = metered(world.system);
  expect((await value(mapSessions({ system }))).rows).toHaveLength(2);
  expect(opened.filter((path) => path.endsWith(".jsonl")).sort()).toEqual([old.path, shown.path].sort());
});

it("looks for the subagents that Claude Code 2.0 wrote in their parent's folder alone", async () => {
  const world = inMemory();
  const old = world.session("claude-code", { age: 90 * DAY });
  world.files.addFile(old.path, old.text);
  const agentIn = (folder: string, agentId: string, sessionId: string): string => {
    const line = { type: "user", isSidechain: true, agentId, sessionId, message: { content: "look" } };
    return world.files.addFile(`${folder}/agent-${agentId}.jsonl`, jsonl(line), world.system.now() - 2 * DAY * 1000);
  };
  const own = agentIn(dirname(old.path), "own", old.id);
  for (let n = 0; n < 30; n++) agentIn(".claude/projects/-elsewhere", `a${n}`, "another");
  const { system, opened } = metered(world.system);
  expect((await value(mapSessions({ system }))).rows).toMatchObject([{ subagents: 1 }]);
  expect(opened.filter((path) => path.endsWith(".jsonl"))).toEqual([old.path, own]);
});

it("stops looking for a size where many replies have none, but not after failed requests", async () => {
  const sizeAfter = async (later: readonly Step[]): Promise<number | null | undefined> => {
    const world = inMemory();
    const { path, text } = world.session("pi", { steps: [...FINISHED, ...later] });
    const [sized, ...rest] = text.split(/(?<="stopReason":"stop".*\n)/);
    world.files.addFile(path, sized + rest.join("").replaceAll('"usage"', '"other"'));
    return (await mapRows(world))[0]?.contextTokens;
  };
  const turns = (count: number, end: Step): Step[] => Array.from({ length: count }, () => [{ user: "go" }, end]).flat();
  expect(await sizeAfter(turns(8, { reply: "ok" }))).toBeGreaterThan(0);
  expect(await sizeAfter(turns(50, { end: "failed", error: "429" }))).toBeGreaterThan(0);
  expect(await sizeAfter(turns(9, { reply: "ok" }))).toBeNull();
});

it("gives a file that is past a limit an unknown row, by every selector", async () => {
  const world = inMemory();
  const { id, path, text } = world.session("codex");
  world.files.remove(path);
  const packed = world.files.addFile(`${path}.zst`, zstdFrame(text, 0, 27));
  const row = {
    nativeId: id,
    backend: "codex",
    state: "unknown",
    identity: "identity-unverified",
    resumeCommand: null,
  };
  const { system } = world;
  expect(await value(mapSessions({ system }))).toMatchObject({
    rows: [row],
    diagnostics: [{ reason: "too-large", path: packed }],
  });
  for (const selector of [id, packed]) expect(await value(peekSession(selector, { system }))).toMatchObject(row);
});

it("honours the signal while it unpacks", async () => {
  const world = inMemory();
  const { path, text } = world.session("codex");
  const packed = world.files.addFile(`${path}.zst`, zstdFrame(text, 2 ** 26));
  const { system, bytes } = metered(world.system);
  expect(await reason(peekSession(packed, { system, signal: abortAtFirstPause() }))).toBe("aborted");
  expect([bytes() > 0, world.system.openFiles]).toEqual([true, 0]);
});

it("takes `.` for the current folder and those under it", async () => {
  const world = inMemory();
  const ids = ["/work/app", "/work/app/web", "/work/apple", "/work"].map(
    (cwd, age) => world.session("pi", { cwd, age }).id,
  );
  const system = { ...world.system, cwd: () => "/work/app" };
  expect((await value(mapSessions({ system, project: "." }))).rows.map(({ nativeId }) => nativeId)).toEqual(
    ids.slice(0, 2),
  );
});
