import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { traceChildren } from "../../src/index";
import { mapRows, peek, texts, value } from "../support/calls";
import { inMemory, jsonl, RUNNING } from "../support/world";

const HEADER = { sessionId: "own", projectHash: createHash("sha256").update("/home/dev/app").digest("hex") };
const user = (text: string) => ({ id: text, type: "user", content: [{ text }] });
const reply = (text: string, fields = {}) => ({ id: text, type: "gemini", content: text, model: "m", ...fields });
const info = (content: string) => ({ id: content, type: "info", content });
const answer = { id: "answer", type: "user", content: [{ functionResponse: {} }] };
const TOUCH = { $set: { lastUpdated: "now" } };

function read(...lines: object[]) {
  const world = inMemory();
  return peek(
    world,
    world.files.addFile(
      ".gemini/tmp/app/chats/session-x.jsonl",
      jsonl(HEADER, user("<session_context>"), ...lines, TOUCH),
    ),
  );
}

it.each<[string, object[], string]>([
  ["a session with no prompt yet", [], "waiting-for-user"],
  [
    "an error with a note after it",
    [user("a"), { id: "e", type: "error", content: "400" }, info("This request failed")],
    "failed",
  ],
  ["Esc, which takes its prompt back", [user("a"), info("Request cancelled."), { $rewindTo: "a" }], "interrupted"],
  ["a prompt that was taken back with no word", [user("a"), { $rewindTo: "a" }], "unknown"],
  [
    "a cancelled call with its answer",
    [user("a"), reply("b", { toolCalls: [{ name: "x", status: "cancelled" }] }), answer],
    "interrupted",
  ],
  ["a tool's answer", [user("a"), reply("b"), answer], "awaiting-assistant"],
  ["an empty reply, as older versions leave for a running call", [user("a"), reply("")], "tool-running"],
  [
    "a subagent that handed in",
    [user("a"), reply("", { toolCalls: [{ name: "complete_task", status: "success" }] })],
    "waiting-for-user",
  ],
  ["messages that only a snapshot holds", [{ $set: { messages: [user("a")] } }], "awaiting-assistant"],
])("reads %s", async (_, lines, state) => {
  expect((await read(...lines)).state).toBe(state);
});

it.each<[string, object[], string[]]>([
  ["a rewind", [user("c"), reply("d"), { $rewindTo: "c" }], ["a", "b"]],
  [
    "two rewinds, the later going further back",
    [user("c"), reply("d"), user("e"), reply("f"), { $rewindTo: "e" }, { $rewindTo: "c" }],
    ["a", "b"],
  ],
  ["a message written twice", [reply("b", { content: "newer" })], ["a", "newer"]],
  ["a patch", [{ $patch: { removeIds: ["a"], updates: [{ id: "b", content: "edited" }] } }], ["edited"]],
  ["a snapshot", [{ $set: { messages: [user("x"), reply("y")] } }, user("z")], ["x", "y", "z"]],
  [
    "a rewind into a snapshot",
    [{ $set: { messages: [user("x"), reply("y"), user("z")] } }, reply("w"), { $rewindTo: "z" }],
    ["x", "y"],
  ],
  [
    "a compaction",
    [
      user("<state_snapshot>"),
      reply("Got it. Thanks for the additional context!", { model: undefined }),
      reply("kept", { model: undefined }),
      { $patch: { removeIds: ["a", "b"] } },
    ],
    ["a", "b"],
  ],
])("applies %s to the messages, but not to the task", async (_, lines, expected) => {
  const session = await read(user("a"), reply("b"), ...lines);
  expect([texts(session), session.task]).toEqual([expected, "a"]);
});

it("reads a whole-file session, finds its cwd by hash, and prefers its newer twin", async () => {
  const world = inMemory();
  const path = `.gemini/tmp/${HEADER.projectHash}/chats/session-x.json`;
  world.files.addFile(
    path,
    `\uFEFF${JSON.stringify({ ...HEADER, summary: "Old", messages: [user("a"), reply("b")] }, null, 2)}`,
  );
  expect(await mapRows(world)).toMatchObject([
    { state: "waiting-for-user", title: "Old", cwd: null, resumeBlockedBy: "cwd-missing" },
  ]);
  world.files.addFile(".gemini/projects.json", JSON.stringify({ projects: { "/other": "other", [world.app]: "app" } }));
  world.files.addFile(`${path}l`, jsonl(HEADER, user("a")));
  expect(await mapRows(world)).toMatchObject([{ state: "awaiting-assistant", cwd: world.app }]);
});

it("nests a subagent under the folder named after its parent", async () => {
  const world = inMemory();
  const [parent, child] = [world.session("gemini"), world.session("gemini", { steps: RUNNING, title: "its result" })];
  world.files.remove(child.path);
  world.files.addFile(`${parent.path}/../${parent.id}/${child.id}.jsonl`, child.text);
  expect(await mapRows(world)).toMatchObject([{ nativeId: parent.id, subagents: 1 }]);
  const { children } = await value(traceChildren(parent.id, { system: world.system }));
  expect(children).toMatchObject([
    { nativeId: child.id, cwd: world.app, state: "tool-running", title: null, parent: { id: parent.id } },
  ]);
});
