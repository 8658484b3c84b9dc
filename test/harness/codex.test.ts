import { expect, it } from "vitest";
import { mapSessions, traceChildren } from "../../src/index";
import { mapRows, peek, texts, value } from "../support/calls";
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
