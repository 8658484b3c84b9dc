import { expect, it } from "vitest";
import { mapSessions, traceChildren } from "../../src/index";
import { mapRows, peek, texts, value } from "../support/calls";
import { inMemory, jsonl, RUNNING } from "../support/world";

const user = (content: string) => ({ type: "message", message: { role: "user", content } });
const assistant = (parts: string[], fields = {}) => ({
  type: "message",
  message: { role: "assistant", content: parts.map((text) => ({ type: "text", text })), ...fields },
});
const bridged = (...parts: string[]) => assistant(parts, { provider: "entwurf" });

function read(entries: object[], isTree = true) {
  const world = inMemory();
  const chain = entries.map((entry, n) => ({ id: `e${n}`, parentId: n ? `e${n - 1}` : null, ...entry }));
  return peek(
    world,
    world.files.addFile("s.jsonl", jsonl({ type: "session", id: "s", cwd: "/" }, ...(isTree ? chain : entries))),
  );
}

it("follows the branch of the last line, not the file's order", async () => {
  const session = await read([
    user("a"),
    assistant(["b"]),
    user("abandoned"),
    { type: "branch_summary", parentId: "e1" },
    { type: "label", id: undefined },
  ]);
  expect([session.state, texts(session)]).toEqual(["waiting-for-user", ["a", "b"]]);
});

it("reads version 1, which has no ids, in file order", async () => {
  expect(texts(await read([user("a"), assistant(["b"])], false))).toEqual(["a", "b"]);
});

it.each<[string, object[], string, string[]]>([
  [
    "an error that is being retried",
    [assistant([], { stopReason: "error" }), { type: "context_edit", targetId: "e1" }],
    "awaiting-assistant",
    [],
  ],
  [
    "a reply cut at the token limit",
    [assistant(["b"], { stopReason: "length" }), { type: "context_edit", targetId: "e1" }],
    "waiting-for-user",
    [],
  ],
  [
    "the user's own shell command",
    [assistant(["b"]), { type: "message", message: { role: "bashExecution" } }],
    "waiting-for-user",
    [],
  ],
  ["OMP's exit in an unfinished turn", [{ type: "custom", customType: "session_exit" }], "interrupted", []],
  [
    "OMP's exit after a finished turn",
    [assistant(["b"]), { type: "custom", customType: "session_exit" }],
    "waiting-for-user",
    [],
  ],
  [
    "an open inline tool",
    [bridged("\n[tool:start] Read a\n", "\n[tool:start] Read b\n", "\n[tool:done] Read b — 3 lines\n")],
    "tool-running",
    ["Read a"],
  ],
  [
    "a cancelled inline tool",
    [bridged("\n[tool:start] Read a\n", "\n[tool:cancelled] Read a\n", "Stopped.")],
    "waiting-for-user",
    [],
  ],
  ["a last line whose parent is missing", [assistant(["b"]), { type: "label", parentId: "lost" }], "unknown", []],
  ["a marker from another provider", [assistant(["\n[tool:start] Read a\n"])], "waiting-for-user", []],
])("reads %s", async (_, entries, state, pendingTools) => {
  expect(await read([user("a"), ...entries])).toMatchObject({ state, pendingTools });
});

it("takes a sibling's message for a prompt, but not for the task", async () => {
  expect(
    await read([{ type: "custom_message", customType: "entwurf-message", content: "please review" }]),
  ).toMatchObject({ state: "awaiting-assistant", task: null });
});

it("takes the newer of a model change and a reply's model, in pi's and OMP's spelling", async () => {
  const reply = assistant(["b"], { model: "old" });
  expect((await read([reply, { type: "model_change", provider: "p", modelId: "new" }])).model).toMatchObject({
    id: "new",
    provider: "p",
  });
  expect((await read([reply, { type: "model_change", model: "p/vendor/new" }])).model).toMatchObject({
    id: "vendor/new",
    provider: "p",
  });
});

it("shows the tags of a legacy session name", async () => {
  const name = "20260604T094303-842ded==acme/model-1--fix-parser__entwurf_async";
  expect((await read([{ type: "session_info", name }])).tags).toEqual(["entwurf", "async"]);
});

it.each<[Record<string, string>, "pi" | "omp", string, string[]]>([
  [{ PI_CODING_AGENT_DIR: "~/shared" }, "pi", "shared/sessions/--app--/s.jsonl", ["pi", "--session", "ID"]],
  [{ PI_CODING_AGENT_DIR: "~/shared" }, "omp", "shared/sessions/-app/s.jsonl", ["omp", "--resume", "ID"]],
  [{ PI_CODING_AGENT_SESSION_DIR: "~/flat" }, "pi", "flat/s.jsonl", ["pi", "--session", "/home/dev/flat/s.jsonl"]],
  [{}, "pi", "by-setting/s.jsonl", ["pi", "--session", "/home/dev/by-setting/s.jsonl"]],
  [{}, "omp", ".omp/profiles/work/agent/sessions/-app/s.jsonl", ["omp", "--profile", "work", "--resume", "ID"]],
  [{ PI_CONFIG_DIR: ".other" }, "omp", ".other/agent/sessions/-app/s.jsonl", ["omp", "--resume", "ID"]],
  [{ XDG_DATA_HOME: "~/data" }, "omp", "data/omp/sessions/-app/s.jsonl", ["omp", "--resume", "ID"]],
  [{}, "omp", ".local/share/omp/profiles/x/sessions/-app/s.jsonl", ["omp", "--profile", "x", "--resume", "ID"]],
])("with %j finds %s at %s, once", async (env, backend, place, argv) => {
  const world = inMemory();
  const { path, text } = world.session(backend, { id: "ID" });
  world.files.remove(path);
  world.files.addFile(place, text);
  world.files.addFile(".pi/agent/settings.json", '\uFEFF{"sessionDir": "~/by-setting"}');
  Object.assign(world.env, env);
  expect(await mapRows(world)).toMatchObject([{ backend, resumeCommand: { argv } }]);
});

it("nests an OMP subagent under its parent, and names a fork's parent without nesting it", async () => {
  const world = inMemory();
  const parent = world.session("omp");
  const withParent = (text: string) => text.replace('"version":3', `"parentSession":${JSON.stringify(parent.path)}`);
  const [child, fork] = [world.session("omp", { steps: RUNNING }), world.session("omp", { age: 5 })];
  world.files.remove(child.path);
  world.files.addFile(parent.path.replace(".jsonl", "/BuildCheck.jsonl"), withParent(child.text));
  world.files.addFile(fork.path, withParent(fork.text), world.system.now() - 5000);
  expect(await mapRows(world)).toMatchObject([
    { nativeId: parent.id, subagents: 1 },
    { nativeId: fork.id, parent: { id: parent.id, evidence: "fork" } },
  ]);
  const { children } = await value(traceChildren(parent.id, { system: world.system }));
  expect(children).toMatchObject([{ nativeId: child.id, evidence: "subagent", state: "tool-running" }]);
  expect(await peek(world, child.id)).toMatchObject({
    parent: { id: parent.id, evidence: "subagent" },
    resumeBlockedBy: "not-resumable",
  });
});

it("lists no session that holds only settings, and reports none", async () => {
  const world = inMemory();
  const entries = [
    { type: "model_change", model: "p/m" },
    { type: "mode_change", mode: "none" },
    { type: "custom", customType: "session_exit" },
  ];
  const lines = jsonl({ type: "title", title: "" }, { type: "session", id: "s", cwd: "/" }, ...entries);
  const path = world.files.addFile(".omp/agent/sessions/-app/s.jsonl", lines);
  expect(await value(mapSessions({ system: world.system, all: true }))).toMatchObject({ rows: [], diagnostics: [] });
  expect(await peek(world, path)).toMatchObject({ state: "waiting-for-user", resumeCommand: null });
});
