import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { type MapOptions, mapSessions } from "../../src/index";
import { mapRows, peek, reason, value } from "../support/calls";
import { altered, inMemory, RUNNING, WORLDS, type World } from "../support/world";

const QUESTION = [{ user: "go" }, { call: [{ id: "q", name: "question" }] }];

async function listed({ system }: World, options: MapOptions = {}) {
  const { rows, omitted } = await value(mapSessions({ system, ...options }));
  return [rows.map(({ nativeId }) => nativeId).join(" "), omitted];
}

describe("choosing rows", () => {
  function machine(): World {
    const world = inMemory();
    world.session("pi", { id: "working", steps: RUNNING });
    world.session("omp", { id: "idle", age: 60, cwd: "/p/외주/app".normalize("NFD") });
    world.session("pi", { id: "done", age: 600, cwd: "/p/개인/app" });
    world.session("pi", { id: "asking", age: 900, steps: QUESTION });
    world.session("pi", { id: "failed", age: 1000, steps: [{ user: "go" }, { end: "failed", error: "x" }] });
    world.session("pi", { id: "old", age: 4000, steps: RUNNING });
    return world;
  }

  it.each<[MapOptions, string, number]>([
    [{}, "working idle asking failed", 0],
    [{ all: true }, "working idle done asking failed", 0],
    [{ sinceSeconds: 5000 }, "working idle asking failed old", 0],
    [{ limit: 1 }, "working", 3],
    [{ limit: 2, all: true }, "working idle", 3],
    [{ project: "외주" }, "idle", 0],
    [{ project: "/P/", all: true, limit: 1 }, "idle", 1],
    [{ backends: ["omp"] }, "idle", 0],
    [{ states: ["waiting-for-user", "failed"], limit: 2 }, "idle done", 1],
    [{ order: "attention" }, "asking idle failed working", 0],
  ])("with %j", async (options, ids, omitted) => {
    expect(await listed(machine(), options)).toEqual([ids, omitted]);
  });

  it("selects by what a socket shows", async () => {
    const world = machine();
    const { id } = world.citizen({ age: 700 });
    expect(await listed(world, { states: ["closed"] })).toEqual([id, 0]);
    expect(await listed(world, { states: ["open", "failed"] })).toEqual(["failed", 0]);
  });

  it("grades activity by the file's time", async () => {
    expect((await mapRows(machine())).slice(0, 3).map(({ activity }) => activity)).toEqual(["active", "idle", "done"]);
  });

  it("refuses a backend that it does not know", async () => {
    expect(await reason(mapSessions({ system: machine().system, backends: ["claude"] }))).toBe("invalid-options");
  });
});

describe.each(WORLDS)("discovery %s", (_, makeWorld) => {
  it("follows links once, and a bad entry costs only itself", async () => {
    const world = makeWorld();
    const { files } = world;
    const { id, path } = world.session("claude-code");
    files.addLink(".claude/projects/-again", dirname(path));
    files.addLink(".claude/projects/-loop", ".");
    const bad = [
      files.addLink(".claude/projects/-broken", "nowhere"),
      files.addLink(".claude/projects/-self", "-self"),
      files.addFifo(".claude/projects/-x/pipe.jsonl"),
      files.addFile(".claude/projects/-x/empty.jsonl", ""),
      files.addFile(".claude/projects/-x/other.jsonl", '{"new":"format"}\n'),
    ];
    const { rows, diagnostics } = await value(mapSessions({ system: world.system }));
    expect(rows.map(({ nativeId }) => nativeId)).toEqual([id]);
    expect(diagnostics.map((each) => each.path)).toEqual(expect.arrayContaining(bad));
  });

  it.each([
    ["claude-code", "CLAUDE_CONFIG_DIR", ".claude", ""],
    ["codex", "CODEX_HOME", ".codex", ""],
    ["copilot", "COPILOT_HOME", ".copilot", ""],
    ["gemini", "GEMINI_CLI_HOME", ".gemini", "/.gemini"],
  ] as const)(
    "finds %s by %s, or as an extra root that its resume command then names",
    async (backend, variable, usual, inside) => {
      const world = makeWorld();
      const { path, text } = world.session(backend);
      world.files.remove(usual);
      world.files.addFile(path.replace(usual, `moved${inside}`), text);
      world.files.addFile(dirname(dirname(path.replace(usual, `moved${inside}`))).concat("/.project_root"), world.app);
      expect(await mapRows(world)).toEqual([]);
      const [extra] = await mapRows(world, { roots: [{ backend, path: `~/moved${inside}` }] });
      world.env[variable] = "~/moved";
      const [moved] = await mapRows(world);
      expect(extra?.resumeCommand?.argv).toEqual([
        "env",
        `${variable}=${world.path("moved")}`,
        ...(moved?.resumeCommand?.argv ?? ["missing"]),
      ]);
    },
  );

  it("joins garden ids in, and lists a live citizen wherever its file is", async () => {
    const world = makeWorld();
    const [plain, contested, old] = [world.citizen({ age: 1 }), world.citizen({ age: 2 }), world.citizen({ age: 9e6 })];
    const copilot = world.session("copilot", { age: 3, record: { transcriptPath: null } });
    const fileless = world.record();
    world.record({ transcriptPath: contested.path });
    for (const gardenId of [old.gardenId, fileless]) await world.files.addSocket(world.socketPath(gardenId));
    const { rows } = await value(mapSessions({ system: world.system }));
    expect(rows.map(({ gardenId }) => gardenId)).toEqual([
      fileless,
      plain.gardenId,
      null,
      copilot.gardenId,
      old.gardenId,
    ]);
  });
});

it("names where it looked", async () => {
  const world = inMemory();
  expect(await value(mapSessions({ system: world.system }))).toMatchObject({
    rows: [],
    diagnostics: [],
    searched: expect.arrayContaining([world.path(".codex")]),
  });
});

it.each(["store-unreadable", "platform-unsupported"])("carries on, as peek does, past %s", async (cause) => {
  const world = inMemory();
  const { id, path } = world.citizen();
  if (cause === "store-unreadable") world.system.deny(".pi/agent/meta-sessions");
  const system = altered(world.system, { canRefuseLinks: cause === "store-unreadable" });
  const row = { nativeId: id, gardenId: null };
  expect(await value(mapSessions({ system }))).toMatchObject({ rows: [row], diagnostics: [{ reason: cause }] });
  expect(await peek({ system } as World, path)).toMatchObject({ ...row, diagnostics: [{ reason: cause }] });
});

it.each(["--help", "id; more"])("offers no command for the id %j", async (id) => {
  const world = inMemory();
  world.session("pi", { id });
  expect(await mapRows(world)).toMatchObject([{ resumeCommand: null, resumeBlockedBy: "not-resumable" }]);
});

it("judges each session's folder by itself", async () => {
  const world = inMemory();
  for (const [age, cwd] of [world.app, "/deleted", world.app].entries()) world.session("pi", { age, cwd });
  expect((await mapRows(world)).map(({ resumeBlockedBy }) => resumeBlockedBy)).toEqual([null, "cwd-missing", null]);
});
