import { expect, it } from "vitest";
import { mapSessions, traceChildren } from "../../src/index";
import { peek, value } from "../support/calls";
import { Follower, wholeRead } from "../support/follower";
import { inMemory, jsonl, RUNNING } from "../support/world";

const requested = { type: "permission.requested", data: { requestId: "r" } };

function read(...lines: object[]) {
  const world = inMemory();
  const { path } = world.session("copilot", { steps: RUNNING });
  world.files.append(path, jsonl(...lines));
  return peek(world, path);
}

it.each<[string, object[], string]>([
  ["an open permission request", [requested], "needs-input"],
  ["a granted one", [requested, { type: "permission.completed", data: { requestId: "r" } }], "tool-running"],
  ["a subagent's request", [{ ...requested, agentId: "sub" }], "needs-input"],
  ["a subagent's reply", [{ type: "assistant.message", agentId: "sub", data: { content: "done" } }], "tool-running"],
  ["the end of a step", [{ type: "assistant.turn_end" }], "tool-running"],
  [
    "an error after the end of a step",
    [{ type: "assistant.turn_end" }, { type: "session.error" }, { type: "session.shutdown" }],
    "failed",
  ],
  ["a shutdown in mid-turn", [requested, { type: "session.shutdown" }], "interrupted"],
])("reads %s", async (_, lines, state) => {
  expect((await read(...lines)).state).toBe(state);
});

it("does not take auto for a model", async () => {
  expect((await read({ type: "session.model_change", data: { newModel: "auto" } })).model?.id).toBe("model-1");
});

it.each([
  ["\uFEFFname: 1.10\r\n", "1.10", []],
  ["name: |-\n  two\n  lines\n", "two\nlines", []],
  ["name: [", null, [{ reason: "unrecognised" }]],
])("reads the name in %j", async (yaml, title, diagnostics) => {
  const world = inMemory();
  const { path } = world.session("copilot");
  world.files.addFile(`${path}/../workspace.yaml`, yaml);
  expect(await peek(world, path)).toMatchObject({ title, diagnostics });
});

it("knows a launch's tool from the start of its execution alone", async () => {
  const world = inMemory();
  const nonce = `mux-fresh-call-${"1".repeat(24)}`;
  const { path } = world.session("copilot");
  const start = {
    type: "tool.execution_start",
    data: { toolCallId: "c", toolName: "entwurf-bridge-entwurf_fresh_call" },
  };
  const end = {
    type: "tool.execution_complete",
    data: { toolCallId: "c", result: { content: `[entwurf fresh call →]\n nonce: ${nonce}` } },
  };
  world.files.append(path, jsonl(start, end));
  expect((await value(traceChildren(path, { system: world.system }))).unanswered).toMatchObject([{ nonce }]);
});

const replied = { type: "assistant.message", data: { content: "done" } };
const started = { type: "subagent.started", agentId: "sub", data: { executionMode: "background" } };

it.each<[string, object[], string]>([
  ["still runs", [started, replied], "working"],
  ["has failed", [started, { type: "subagent.failed", agentId: "sub" }, replied], "finished"],
  ["ended with its program", [started, replied, { type: "session.shutdown" }], "finished"],
  ["was killed with its program", [started, replied, { type: "session.resume" }], "finished"],
  [
    "runs as a client joins",
    [started, replied, { type: "session.resume", data: { sessionWasActive: true } }],
    "working",
  ],
  [
    "was aborted as it asked",
    [{ ...requested, agentId: "sub" }, { type: "abort", agentId: "sub" }, replied],
    "finished",
  ],
])("gives the phase of a session whose subagent %s", async (_, lines, phase) => {
  expect((await read(...lines)).phase).toBe(phase);
});

it("takes the folder from workspace.yaml when the move is far back", async () => {
  const world = inMemory();
  const { path } = world.session("copilot");
  const filler = Array.from({ length: 200 }, () => ({ type: "system.message", data: { content: "x".repeat(9000) } }));
  world.files.append(path, jsonl({ type: "session.context_changed", data: { cwd: "/new: place" } }, ...filler));
  world.files.addFile(`${path}/../workspace.yaml`, 'id: a\ncwd: "/new: place"\n');
  expect((await peek(world, path)).cwd).toBe("/new: place");
});

it("lists a session of the flat layout once, and none in which nothing was asked", async () => {
  const world = inMemory();
  const [flat, moved] = [world.session("copilot"), world.session("copilot", { age: 1 })];
  world.files.remove(`${flat.path}/..`);
  for (const { id, text } of [flat, moved]) world.files.addFile(`.copilot/session-state/${id}.jsonl`, text);
  world.session("copilot", { steps: [] });
  expect(await value(mapSessions({ system: world.system }))).toMatchObject({
    rows: [{ nativeId: flat.id }, { transcriptPath: moved.path }],
    diagnostics: [],
  });
});

it("resolves a relative edit against the folder at its time, so that a later /cwd changes no item", async () => {
  const world = inMemory();
  const { path } = world.session("copilot", { age: 60 });
  const follower = new Follower(path, { system: world.system });
  for (const [second, cwd] of ["/srv/api", world.app, "/srv/web"].entries()) {
    const toolCallId = `edit${second}`;
    const toolRequests = [{ toolCallId, name: "edit", arguments: { path: `${second}.ts` } }];
    const turn = [
      { type: "user.message", data: { content: "edit it" } },
      { type: "assistant.message", data: { toolRequests } },
      { type: "tool.execution_complete", data: { toolCallId, success: true } },
      replied,
    ];
    const timestamp = new Date(world.system.now() - 30_000 + second * 1000);
    for (const line of [...turn, { type: "session.context_changed", data: { cwd } }]) {
      world.files.append(path, jsonl({ ...line, timestamp }));
      await follower.catchUp();
    }
  }
  const items = await wholeRead(path, { system: world.system });
  expect(items.flatMap((item) => (item.kind === "tool" ? item.edited : []))).toEqual([
    `${world.app}/0.ts`,
    "/srv/api/1.ts",
    `${world.app}/2.ts`,
  ]);
  expect(follower.items).toEqual(items);
});
