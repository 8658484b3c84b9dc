import { readFileSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { mapSessions, readConversation, traceChildren } from "../../src/index";
import { mapRows, peek, texts, value } from "../support/calls";
import { Follower, wholeRead } from "../support/follower";
import { inMemory, jsonl, RUNNING } from "../support/world";
import { zstdFrame } from "../support/zstd";

const event = (type: string, fields = {}) => ({ type: "event_msg", payload: { type, ...fields } });
const item = (payload: object) => ({ type: "response_item", payload });
const message = (role: string, text: string, fields = {}) => ({
  type: "message",
  role,
  content: [{ text }],
  ...fields,
});
const turn = (prompt: string, reply: string) => [
  event("task_started"),
  event("user_message", { message: prompt }),
  event("agent_message", { message: reply }),
  event("task_complete"),
];
const meta = (fields = {}) => ({ type: "session_meta", payload: { id: "own", cwd: "/", ...fields } });

function read(...lines: object[]) {
  const world = inMemory();
  return peek(world, world.files.addFile(".codex/sessions/rollout-x.jsonl", jsonl(...lines)));
}

it.each<[string, object[], string]>([
  [
    "a call that says it is completed",
    [item({ type: "custom_tool_call", status: "completed", call_id: "c", name: "exec" })],
    "tool-running",
  ],
  [
    "a result that lands after the abort",
    [
      item({ type: "function_call", call_id: "c" }),
      event("turn_aborted"),
      item({ type: "function_call_output", call_id: "c" }),
    ],
    "interrupted",
  ],
  ["the error of 0.118", [event("error", { message: "400" }), event("task_complete")], "failed"],
  [
    "an answer before its turn's end",
    [event("agent_message", { message: "b", phase: "final_answer" })],
    "awaiting-assistant",
  ],
])("reads %s", async (_, lines, state) => {
  expect((await read(meta(), event("task_started"), ...lines)).state).toBe(state);
});

it("takes the id from the first header, and text from events rather than injected items", async () => {
  const injected = item(message("user", "# AGENTS.md instructions for /app"));
  const session = await read(
    meta({ forked_from_id: "origin" }),
    meta({ id: "origin" }),
    event("task_started"),
    injected,
    ...turn("a", "b"),
    item(message("assistant", "summary")),
  );
  expect([session.nativeId, session.parent, session.task, texts(session)]).toEqual([
    "own",
    { id: "origin", evidence: "fork" },
    "a",
    ["a", "b"],
  ]);
});

it("leaves out the turns that 0.118 rolled back", async () => {
  const session = await read(
    meta(),
    ...turn("a", "b"),
    ...turn("gone", "gone"),
    ...turn("gone", "gone"),
    event("thread_rolled_back", { num_turns: 2 }),
  );
  expect([session.state, texts(session)]).toEqual(["waiting-for-user", ["a", "b"]]);
});

it("reads the oldest layout, with its cwd from the injected context", async () => {
  const start = [
    { id: "own", instructions: null },
    { record_type: "state" },
    message("user", "<environment_context>\n<cwd>/old/app</cwd></environment_context>"),
    message("user", "a"),
  ];
  expect(await read(...start, message("assistant", "b"))).toMatchObject({
    nativeId: "own",
    cwd: "/old/app",
    task: "a",
    state: "waiting-for-user",
  });
  expect(
    (await read(...start, message("assistant", "b"), { type: "function_call", call_id: "c", name: "shell" })).state,
  ).toBe("tool-running");
});

it("takes a model that was set since the last turn, and the last request's tokens", async () => {
  const tokens = event("token_count", {
    info: { total_token_usage: { input_tokens: 900 }, last_token_usage: { input_tokens: 120 } },
  });
  const lines = [
    { type: "turn_context", payload: { model: "old" } },
    tokens,
    event("token_count", { info: null }),
    event("thread_settings_applied", { thread_settings: { model: "new" } }),
  ];
  expect(await read(meta(), ...lines)).toMatchObject({
    model: { id: "new" },
    contextTokens: 120,
    state: "waiting-for-user",
  });
});

it("takes the last name in the index that is not empty", async () => {
  const world = inMemory();
  const { id } = world.session("codex", { title: "Generated" });
  world.files.append(
    ".codex/session_index.jsonl",
    `${jsonl({ id, thread_name: "Renamed" }, { id, thread_name: "" })}{"cut`,
  );
  expect((await peek(world, id)).title).toBe("Renamed");
});

it("shows a rewound thread as its newest file, and counts it once past the limit", async () => {
  const world = inMemory();
  const { id, path, text } = world.session("codex", { age: 20 });
  const newest = world.files.addFile(path.replace(".jsonl", "_rewind.jsonl"), text);
  expect(await mapRows(world)).toMatchObject([{ transcriptPath: newest }]);
  expect((await peek(world, id)).transcriptPath).toBe(newest);
  for (const limit of [0, 1])
    expect((await value(mapSessions({ system: world.system, limit }))).omitted).toBe(1 - limit);
});

it("reads an archived, compressed rollout, and names one that is damaged", async () => {
  const world = inMemory();
  const { id, path, text } = world.session("codex", { title: "Kept", steps: RUNNING });
  world.files.remove(path);
  world.files.addFile(`.codex/archived_sessions/rollout-${id}.jsonl.zst`, zstdFrame(text));
  const damaged = world.files.addFile(
    ".codex/archived_sessions/rollout-cut.jsonl.zst",
    zstdFrame(text).subarray(0, 40),
  );
  expect(await value(mapSessions({ system: world.system }))).toMatchObject({
    rows: [{ nativeId: id, isArchived: true, title: "Kept", state: "interrupted", resumeBlockedBy: "archived" }],
    diagnostics: [{ reason: "unreadable", path: damaged }],
  });
});

it("nests a subagent, skips the history it copied, and keeps one without a parent addressable", async () => {
  const world = inMemory();
  const parent = world.session("codex");
  const [child, orphan] = [
    world.session("codex", { steps: [{ user: "copied" }, { end: "interrupted" }, ...RUNNING] }),
    world.session("codex"),
  ];
  const withMeta = (text: string, fields: string) => text.replace('"payload":{', `"payload":{${fields},`);
  world.files.addFile(
    child.path,
    withMeta(
      child.text,
      `"session_id":"${parent.id}","parent_thread_id":"${parent.id}","subagent_history_start_ordinal":5`,
    ),
  );
  world.files.addFile(orphan.path, withMeta(orphan.text, '"source":{"subagent":"review"}'));
  expect((await mapRows(world)).map(({ nativeId, subagents }) => [nativeId, subagents])).toEqual([
    [orphan.id, 0],
    [parent.id, 1],
  ]);
  expect((await value(mapSessions({ system: world.system, limit: 0 }))).omitted).toBe(2);
  expect((await value(traceChildren(parent.id, { system: world.system }))).children).toMatchObject([
    { nativeId: child.id, state: "tool-running", task: "fix the parser" },
  ]);
});

it.each(["plain-turn", "code-mode", "goal", "local-commands", "goes-on", "editors-and-agents"])(
  "reads %s the same when its lines are long enough to be passed over unparsed",
  async (name) => {
    const world = inMemory();
    const padded = readFileSync(`fixtures/codex/${name}.jsonl`, "utf8").replaceAll(
      "}\n",
      `,"pad":"${"x".repeat(600)}"}\n`,
    );
    const { items } = JSON.parse(readFileSync(`fixtures/codex/${name}.expected.json`, "utf8"));
    const path = world.files.addFile(".codex/sessions/rollout-x.jsonl", padded);
    expect(await wholeRead(path, { system: world.system, thinking: true })).toMatchObject(items);
  },
);

const MINUTE_MS = 60_000;
const DAY_MS = 1440 * MINUTE_MS;

/** The id of a thread that was created then. */
function idAt(ms: number): string {
  const time = ms.toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7000-8000-000000000000`;
}
const rollout = (name: string, folder = "sessions") => `.codex/${folder}/rollout-2026-01-01T00-00-00-${name}.jsonl`;
const numbered = (first: number, ...lines: object[]) =>
  jsonl(...lines.map((line, index) => ({ ordinal: first + index, ...line })));

describe("history_base", () => {
  const [id, rewindId] = [idAt(1e12), idAt(2e12)];
  const kept = numbered(0, meta({ id }), ...turn("kept", "a"));
  const base = kept + numbered(5, ...turn("lost", "b"));
  const reference = { thread_id: id, end_ordinal_exclusive: 5, end_byte_offset: kept.length };
  const rewind = numbered(5, meta({ id, history_base: reference }), ...turn("new", "c"));
  const looping = numbered(0, meta({ id, history_base: { ...reference, thread_id: rewindId } }), ...turn("kept", "a"));

  it.each<[string, string, string | Uint8Array, string[], string | null]>([
    ["is archived and compressed", `${rollout(id, "archived_sessions")}.zst`, zstdFrame(base), ["kept", "new"], null],
    ["was saved with CRLF", rollout(id), base.replaceAll("\n", "\r\n"), ["kept", "new"], null],
    ["is gone", "elsewhere", base, ["new"], "is gone"],
    ["is damaged", `${rollout(id)}.zst`, zstdFrame(base).subarray(0, 40), ["new"], "cannot be read"],
    ["is cut short", rollout(id), kept.slice(0, -20), ["kept", "new"], "has been shortened"],
    ["names its own heir", rollout(id), looping, ["kept", "new"], "leads back to itself"],
  ])("of a rollout that %s", async (_, basePath, content, prompts, problem) => {
    const { system } = inMemory();
    system.addFile(basePath, content, system.now() - 1000);
    const path = system.addFile(rollout(`${id}_${rewindId}`), rewind);
    const { items, diagnostics } = await value(readConversation(id, { system }));
    expect(items.flatMap((each) => (each.kind === "message" && each.author === "person" ? each.text : []))).toEqual(
      prompts,
    );
    expect(diagnostics.filter((each) => each.path === path).map(({ message }) => message)).toEqual(
      problem ? [expect.stringContaining(problem)] : [],
    );
    expect(system.openFiles).toBe(0);
  });

  it("keeps a follower right through a rewind", async () => {
    const { system } = inMemory();
    system.addFile(rollout(id), base, system.now() - 1000);
    const follower = new Follower(id, { system });
    await follower.catchUp();
    system.addFile(rollout(`${id}_${rewindId}`), rewind);
    await follower.catchUp();
    expect(follower.items.flatMap((each) => (each.kind === "message" ? each.text : []))).toEqual([
      "kept",
      "a",
      "new",
      "c",
    ]);
  });

  it("lists no thread whose only prompt was taken back, but one that inherits a prompt", async () => {
    const { system } = inMemory();
    system.addFile(rollout(id), base, system.now() - 1000);
    system.addFile(rollout(`${id}_${rewindId}`), numbered(0, meta({ id })));
    expect(await value(mapSessions({ system }))).toMatchObject({ rows: [], diagnostics: [] });
    system.addFile(rollout(`${id}_${rewindId}`), numbered(5, meta({ id, history_base: reference })));
    expect(await value(mapSessions({ system }))).toMatchObject({ rows: [{ task: "kept" }], diagnostics: [] });
  });
});

it("opens few rollouts to find the subagents of an old thread that was resumed and rewound", async () => {
  const { system } = inMemory();
  const startMs = system.now() - 300 * DAY_MS;
  const add = (name: string, fields: object, ...turnTimes: number[]) => {
    const stamped = (ms: number, lines: object[]) => lines.map((line) => ({ timestamp: new Date(ms), ...line }));
    const turns = turnTimes.flatMap((ms) => stamped(ms, turn("a", "b")));
    const header = stamped(turnTimes[0] ?? 0, [meta({ id: name.slice(0, 36), ...fields })]);
    system.addFile(rollout(name), jsonl(...header, ...turns), Math.max(...turnTimes));
  };
  const parent = idAt(startMs);
  const visits = [0, 100, 299].map((day) => startMs + day * DAY_MS);
  add(parent, {}, ...visits.slice(0, 2));
  add(`${parent}_${idAt(startMs + 299 * DAY_MS)}`, {}, ...visits.slice(2));
  const children = visits.map((ms) => ms + MINUTE_MS);
  for (const ms of children) add(idAt(ms), { parent_thread_id: parent }, ms);
  for (let day = 0.5; day < 300; day++) add(idAt(startMs + day * DAY_MS), {}, startMs + day * DAY_MS);

  const open = vi.spyOn(system, "open");
  const trace = await value(traceChildren(parent, { system }));
  expect(trace.children.map(({ nativeId }) => nativeId).sort()).toEqual(children.map(idAt));
  expect(new Set(open.mock.calls.map(([path]) => path)).size).toBeLessThan(12);
});

it.each([0, 20])("nests a compressed subagent, and unpacks none of %i other threads for it", async (count) => {
  const { system } = inMemory();
  const startMs = system.now() - DAY_MS;
  const [parent, child] = [idAt(startMs), idAt(startMs + MINUTE_MS)];
  const add = (id: string, fields: object, ...lines: object[]) =>
    system.addFile(`${rollout(id)}.zst`, zstdFrame(jsonl(meta({ id, ...fields }), ...turn("a", "b"), ...lines)));
  const paths = [
    add(parent, {}, item({ type: "function_call_output", call_id: "c", output: `{"agent_id":"${child}"}` })),
    add(child, { parent_thread_id: parent }),
  ];
  for (let n = 0; n < count; n++) add(idAt(startMs + (2 + n) * MINUTE_MS), {});

  const open = vi.spyOn(system, "open");
  expect((await value(traceChildren(parent, { system }))).children).toMatchObject([{ nativeId: child }]);
  expect(new Set(open.mock.calls.map(([path]) => path).filter((path) => path.endsWith(".zst")))).toEqual(
    new Set(paths),
  );
  const { rows } = await value(mapSessions({ system, all: true }));
  expect(rows.filter(({ nativeId }) => [parent, child].includes(nativeId))).toMatchObject([{ subagents: 1 }]);
});
