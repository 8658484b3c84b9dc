import { expect, it } from "vitest";
import { mapSessions, traceChildren } from "../../src/index";
import { mapRows, peek, texts, value } from "../support/calls";
import { inMemory, jsonl, metered, RUNNING } from "../support/world";

const user = (content: unknown, fields = {}) => ({ type: "user", message: { content }, ...fields });
const said = (id: string, block: object, fields = {}) => ({
  type: "assistant",
  message: { id, model: "m", content: [block], ...fields },
});
const reply = (text: string, fields = {}) => said(text, { type: "text", text }, { stop_reason: "end_turn", ...fields });
const call = (id: string) => said("batch", { type: "tool_use", id, name: id });
const result = (tool_use_id: string) => user([{ type: "tool_result", tool_use_id, is_error: true }]);

function read(...entries: object[]) {
  const world = inMemory();
  const lines = entries.map((entry, n) => ({
    parentUuid: n ? `u${n - 1}` : null,
    uuid: `u${n}`,
    sessionId: "s",
    cwd: world.app,
    timestamp: "2027-01-01T00:00:00Z",
    ...entry,
  }));
  return peek(world, world.files.addFile(".claude/projects/-app/s.jsonl", jsonl(...lines)), {
    messages: 9,
    answer: true,
  });
}

it.each<[string, object[], string]>([
  [
    "Esc on a permission dialog",
    [
      call("a"),
      result("a"),
      user([{ type: "text", text: "[Request interrupted by user for tool use]" }]),
      { type: "last-prompt" },
    ],
    "interrupted",
  ],
  [
    "a local command",
    [
      reply("b"),
      user("caveat", { isMeta: true }),
      user("<command-name>/model</command-name>"),
      user("<local-command-stdout>\x1b[1mok"),
    ],
    "waiting-for-user",
  ],
  ["a compaction summary", [reply("b"), user("summary", { isCompactSummary: true })], "waiting-for-user"],
  [
    "a request's copy of a prompt",
    [reply("b"), { type: "api-request-blob", message: { role: "user", content: "x".repeat(999) } }],
    "waiting-for-user",
  ],
  ["a task notification", [reply("b"), user("<task-notification>done")], "awaiting-assistant"],
  ["a failed tool", [call("a"), result("a")], "awaiting-assistant"],
  [
    "results that land between the calls of one message",
    [call("a"), call("b"), result("b"), call("c"), result("c")],
    "tool-running",
  ],
  ["a 1.x reply, which has no stop reason", [reply("b", { stop_reason: null })], "waiting-for-user"],
  ["thinking with the reply still to come", [said("m", { type: "thinking", thinking: "hm" })], "awaiting-assistant"],
  ["a 1.x side chain", [call("Task"), { ...reply("child"), isSidechain: true }], "tool-running"],
  ["a pending plan", [call("ExitPlanMode")], "needs-input"],
])("reads %s", async (_, entries, state) => {
  expect((await read(user("a"), ...entries)).state).toBe(state);
});

it("takes neither text nor model from a synthetic reply", async () => {
  const session = await read(
    user("a"),
    reply("b", {
      usage: { input_tokens: 1, cache_read_input_tokens: 20, cache_creation_input_tokens: 300, output_tokens: 4000 },
    }),
    reply("No response requested.", { model: "<synthetic>" }),
  );
  expect([texts(session), session.model?.id, session.contextTokens]).toEqual([["a", "b"], "m", 321]);
});

it("finds the id and the task behind a snapshot of several MiB", async () => {
  const snapshot = { type: "file-history-snapshot", sessionId: undefined, snapshot: "x".repeat(3e6) };
  expect(await read(snapshot, user("a"))).toMatchObject({ nativeId: "s", task: "a" });
});

it("knows the model before any reply", async () => {
  expect(
    (await read(user("a"), { type: "attachment", attachment: { type: "model", identity: { modelId: "early" } } })).model
      ?.id,
  ).toBe("early");
});

it("takes for the task what a person typed, and spells out a custom command", async () => {
  const command =
    "<command-message>ponder</command-message>\n<command-name>/ponder</command-name>\n<command-args>the cache</command-args>";
  const blocks = [
    { type: "text", text: "<ide_opened_file>a.ts</ide_opened_file>" },
    { type: "text", text: command },
  ];
  expect(
    (await read(user("<command-name>/clear"), user("wake", { origin: { kind: "task-notification" } }), user(blocks)))
      .task,
  ).toBe("/ponder the cache");
});

it("shows a message that was typed during a turn", async () => {
  const session = await read(user("a"), call("Bash"), {
    type: "attachment",
    attachment: { type: "queued_command", prompt: "also this" },
  });
  expect([session.state, texts(session)]).toEqual(["tool-running", ["a", "also this"]]);
});

it("leaves out turns that were rewound", async () => {
  const again = (text: string) => user(text, { parentUuid: "u1" });
  expect(
    texts(
      await read(user("a"), reply("b"), user("gone"), reply("gone too"), again("gone again"), again("c"), reply("d")),
    ),
  ).toEqual(["a", "b", "c", "d"]);
});

it("prefers the user's title to a newer generated one", async () => {
  expect(
    (await read(user("a"), { type: "custom-title", customTitle: "Mine" }, { type: "ai-title", aiTitle: "Generated" }))
      .title,
  ).toBe("Mine");
});

it("reports background agents until something else happens", async () => {
  const ended = [user("a"), reply("b"), { type: "system", subtype: "turn_duration", pendingBackgroundAgentCount: 2 }];
  expect(await read(...ended)).toMatchObject({ state: "waiting-for-user", backgroundAgents: 2 });
  expect((await read(...ended, user("<task-notification>"))).backgroundAgents).toBe(0);
});

it("resumes from the first cwd, under the file's own id", async () => {
  const session = await read(user("a", { sessionId: "copied-from", session_id: "older" }), {
    ...reply("b"),
    cwd: "/worktree",
  });
  expect(session.resumeCommand).toEqual({ argv: ["claude", "--resume", "s"], cwd: "/home/dev/app" });
});

it("counts subagents of both layouts on their parent, and stops them with its process", async () => {
  const world = inMemory();
  const { id, path } = world.session("claude-code");
  const child = () => world.session("claude-code", { id, cwd: "/child", steps: RUNNING, age: 7200 });
  for (const [agentId, place] of [
    ["new", path.replace(".jsonl", "/subagents/agent-new.jsonl")],
    ["old", path.replace(id, "agent-old")],
  ] as const) {
    const made = child();
    world.files.remove(made.path);
    world.files.addFile(
      place,
      made.text.replaceAll('"isSidechain":false', `"isSidechain":true,"agentId":"${agentId}"`),
    );
  }
  const children = async () =>
    (await value(traceChildren(id, { system: world.system }))).children.map(({ nativeId, state }) => [nativeId, state]);
  expect(await mapRows(world)).toMatchObject([{ nativeId: id, subagents: 2 }]);
  expect(await children()).toEqual([
    ["new", "tool-running"],
    ["old", "tool-running"],
  ]);
  world.pidFile(41, id);
  expect(await children()).toEqual([
    ["new", "interrupted"],
    ["old", "interrupted"],
  ]);
});

it.each<[string, object[], string]>([
  [
    "a continuation after the token limit",
    [
      reply("Assam, Cey", { stop_reason: "max_tokens" }),
      user("Go on", { isMeta: true, turnCompanion: true }),
      reply("lon."),
    ],
    "Assam, Ceylon.",
  ],
  [
    "the reply after a Stop hook",
    [reply("early"), user("Stop hook feedback:\nno", { isMeta: true }), reply("late")],
    "late",
  ],
  [
    "a reply before /compact",
    [reply("b"), { type: "system", subtype: "compact_boundary", compactMetadata: { trigger: "manual" } }],
    "b",
  ],
  [
    "a reply before a resume",
    [reply("b"), user("<command-name>/exit</command-name>"), reply("No response requested.", { model: "<synthetic>" })],
    "b",
  ],
])("answers with %s", async (_, entries, answer) => {
  expect((await read(user("a"), ...entries)).answer).toBe(answer);
});

it("trusts the origin of a prompt over its first words", async () => {
  const typed = ["[Request interrupted by user] means what?", "<task-notification> too?"];
  const session = await read(...typed.map((text) => user(text, { origin: { kind: "human" } })));
  expect(session.messages).toMatchObject(typed.map((text) => ({ author: "person", text })));
});

it("takes no task from a command whose output comes with injected text", async () => {
  const context = [
    user("<command-name>/context</command-name>"),
    user("<local-command-stdout>9%"),
    user("9%", { isMeta: true }),
  ];
  expect((await read(...context, user("a"))).task).toBe("a");
});

it.each([
  [[{ type: "custom-title", customTitle: "Mine" }], "Mine"],
  [[], "Generated"],
])("reads a row's title from the notes that are repeated at the end: %j", async (given, title) => {
  const world = inMemory();
  const steps = Array.from({ length: 100 }, () => [{ user: "go" }, { reply: "x".repeat(10_000) }]).flat();
  const { path } = world.session("claude-code", { steps });
  const notes = [{ type: "last-prompt", lastPrompt: "go" }, ...given, { type: "ai-title", aiTitle: "Generated" }];
  world.files.append(path, jsonl(...notes));
  const { system, bytes } = metered(world.system);
  expect((await value(mapSessions({ system }))).rows).toMatchObject([{ title }]);
  expect(bytes()).toBeLessThan(400_000);
});

it("finds a person's title far from the end", async () => {
  const named = [user("a"), { type: "custom-title", customTitle: "Mine" }];
  const long = Array.from({ length: 80 }, (_, n) => reply(`${n}`.padEnd(20_000)));
  expect((await read(...named, ...long, { type: "ai-title", aiTitle: "Generated" })).title).toBe("Mine");
});

it.each<[string, object]>([
  ["a summary", { type: "summary", summary: "Elsewhere" }],
  ["a large snapshot", { type: "file-history-snapshot", snapshot: "x".repeat(999) }],
  ["a hook's progress", { parentUuid: null, type: "progress", data: "x".repeat(999), sessionId: "s" }],
  [
    "a hook's output",
    { attachment: { type: "hook_success", content: "x".repeat(999) }, type: "attachment", sessionId: "s" },
  ],
  ["/clear", user("<command-name>/clear</command-name>", { sessionId: "s" })],
])("lists a file of %s alone neither as a row nor as a diagnostic", async (_, line) => {
  const { files, system } = inMemory();
  files.addFile(".claude/projects/-app/s.jsonl", jsonl(line));
  expect(await value(mapSessions({ system, all: true }))).toMatchObject({ rows: [], diagnostics: [] });
});

it("lists a session in which only a shell command was run", async () => {
  const world = inMemory();
  world.files.addFile(".claude/projects/-app/s.jsonl", jsonl(user("<bash-input>ls</bash-input>", { sessionId: "s" })));
  expect(await mapRows(world)).toMatchObject([{ nativeId: "s", state: "waiting-for-user" }]);
});
