import { createHash } from "node:crypto";
import { expect, it, vi } from "vitest";
import { mapSessions, traceChildren } from "../../src/index";
import { mapRows, peek, texts, value } from "../support/calls";
import { Follower, outline } from "../support/follower";
import { inMemory, jsonl, RUNNING } from "../support/world";

vi.mock("node:crypto", { spy: true });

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
  ["a patch that removes the last turn", [user("c"), reply("d"), { $patch: { removeIds: ["c", "d"] } }], ["a", "b"]],
  [
    "a snapshot without the last turn",
    [user("c"), reply("d"), { $set: { messages: [user("a"), reply("b")] } }],
    ["a", "b"],
  ],
  [
    "/rewind after Esc, which a snapshot follows",
    [
      user("c"),
      reply("d"),
      info("Request cancelled."),
      { $rewindTo: "c" },
      { $set: { messages: [user("a"), reply("b")] } },
    ],
    ["a", "b"],
  ],
  ["a snapshot", [{ $set: { messages: [user("x"), reply("y")] } }, user("z")], ["x", "y", "z"]],
  [
    "a rewind into a snapshot",
    [{ $set: { messages: [user("x"), reply("y"), user("z")] } }, reply("w"), { $rewindTo: "z" }],
    ["x", "y"],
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

it("hashes each registered folder once, however many old folders ask for theirs", async () => {
  const world = inMemory();
  const folders = Array.from({ length: 200 }, (_, n) => `/srv/project-${n}`);
  const projects = Object.fromEntries(folders.map((cwd, n) => [cwd, `slug-${n}`]));
  world.files.addFile(".gemini/projects.json", JSON.stringify({ projects }));
  for (const cwd of folders) {
    const projectHash = createHash("sha256").update(cwd).digest("hex");
    const session = { sessionId: world.newId(), projectHash, messages: [user("a"), reply("b")] };
    world.files.addFile(`.gemini/tmp/${projectHash}/chats/session-x.json`, JSON.stringify(session));
  }
  vi.mocked(createHash).mockClear();
  expect((await mapRows(world, { limit: 200 })).map(({ cwd }) => cwd).sort()).toEqual(folders.toSorted());
  expect(createHash).toHaveBeenCalledTimes(folders.length);
});

it("counts an old subagent, which has its parent's id, on the parent, and never takes it for that", async () => {
  const world = inMemory();
  const sessionId = world.newId();
  const write = (minute: string, kind: string, text: string, age: number): string =>
    world.files.addFile(
      `.gemini/tmp/app/chats/session-2026-09-01T10-${minute}-${sessionId.slice(0, 8)}.json`,
      JSON.stringify({ ...HEADER, sessionId, kind, messages: [user(text), reply("b")] }),
      world.system.now() - age,
    );
  const parent = write("00", "main", "sort the notes", 5000);
  const child = write("05", "subagent", "look it up", 0);
  expect(await mapRows(world)).toMatchObject([{ nativeId: sessionId, subagents: 1 }]);
  expect((await peek(world, sessionId)).task).toBe("sort the notes");
  expect(await peek(world, child)).toMatchObject({
    task: "look it up",
    parent: { id: sessionId },
    resumeCommand: null,
  });
  const resumed = world.files.addFile(`${parent}l`, jsonl({ ...HEADER, sessionId }, user("go on"), reply("c")));
  expect(await mapRows(world)).toMatchObject([{ transcriptPath: resumed, subagents: 1 }]);
});

it("lists no session that holds only context and notices, and reports none", async () => {
  const world = inMemory();
  const context = user("<session_context>");
  world.files.addFile(".gemini/tmp/app/chats/session-a.jsonl", jsonl(HEADER, context, info("Model set."), TOUCH));
  world.files.addFile(
    ".gemini/tmp/app/chats/session-b.jsonl",
    jsonl({ ...HEADER, sessionId: "b" }, { $set: { messages: [context] } }),
  );
  expect(await value(mapSessions({ system: world.system, all: true }))).toMatchObject({ rows: [], diagnostics: [] });
});

it("finds a session of the macOS sandbox, and resumes it there", async () => {
  const world = inMemory();
  world.files.addFile(".cache/.gemini/tmp/app/.project_root", world.app);
  world.files.addFile(".cache/.gemini/tmp/app/chats/session-x.jsonl", jsonl(HEADER, user("a"), reply("b")));
  expect(await mapRows(world)).toMatchObject([{ resumeCommand: { argv: ["gemini", "--sandbox", "--resume", "own"] } }]);
});

it("reads a plan only from the session's own folder of plans", async () => {
  const world = inMemory();
  const secret = world.files.addFile("secret.md", "private");
  const toolCalls = [
    { id: "t", name: "exit_plan_mode", args: { plan_filename: `../../../../../secret.md` }, status: "scheduled" },
  ];
  const path = world.files.addFile(
    ".gemini/tmp/app/chats/session-x.jsonl",
    jsonl(HEADER, user("a"), reply("", { toolCalls })),
  );
  expect(world.path(".gemini/tmp/app/own/plans/../../../../../secret.md")).toBe(secret);
  expect((await peek(world, path)).question).toBe("Approve the plan in ../../../../../secret.md?");
});

it("gives a reply the text of the newest patch, also to a follower", async () => {
  const { system } = inMemory();
  const path = system.addFile(
    ".gemini/tmp/app/chats/session-x.jsonl",
    jsonl(HEADER, user("a"), reply("b"), user("c"), reply("d")),
  );
  const follower = new Follower(path, { system, limit: 2 });
  await follower.catchUp();
  system.append(
    path,
    jsonl(...["first", "second"].map((text) => ({ $patch: { updates: [{ id: "b", content: [{ text }] }] } }))),
  );
  await follower.catchUp();
  expect(outline(follower.items)).toBe("a second finished c d finished");
});
