import { expect, it } from "vitest";
import { traceChildren } from "../../src/index";
import { mapRows, peek, value } from "../support/calls";
import { inMemory, jsonl, RUNNING } from "../support/world";

it("prefers the full transcript unless it is empty, and finds the cwd in the cache", async () => {
  const world = inMemory();
  const { id, path, text } = world.session("antigravity");
  const full = world.files.addFile(path.replace(".jsonl", "_full.jsonl"), "");
  world.files.remove(".gemini/antigravity-cli/history.jsonl");
  world.files.addFile(".gemini/antigravity-cli/cache/last_conversations.json", JSON.stringify({ "/cached": id }));
  expect(await mapRows(world)).toMatchObject([{ transcriptPath: path, cwd: "/cached" }]);
  world.files.addFile(full, text);
  expect(await mapRows(world)).toMatchObject([{ transcriptPath: full }]);
});

it("does not guess what a response with only thinking means", async () => {
  const world = inMemory();
  const { id } = world.session("antigravity", { steps: [{ user: "a" }, { reply: "", thinking: "hm" }] });
  expect(await peek(world, id)).toMatchObject({ state: "unknown", unknownBecause: "no-outcome" });
});

it("traces the subagents that a step names", async () => {
  const world = inMemory();
  const [parent, child] = [world.session("antigravity"), world.session("antigravity", { steps: RUNNING })];
  const content = `Created the following subagents:\n{ "conversationId":  "${child.id}" }\n{ "conversationId": "deleted" }`;
  world.files.append(parent.path, jsonl({ step_index: 2, source: "MODEL", type: "INVOKE_SUBAGENT", content }));
  expect((await value(traceChildren(parent.id, { system: world.system }))).children).toMatchObject([
    { nativeId: child.id, evidence: "subagent", state: "tool-running" },
    { nativeId: "deleted", gardenId: null, state: "unknown" },
  ]);
});

it("traces a launch through call_mcp_tool, and a subagent named in a generic result", async () => {
  const world = inMemory();
  const parent = world.session("antigravity");
  const nonce = `mux-fresh-call-${"7c".repeat(12)}`;
  const tool_calls = [
    { name: "view_file", args: {} },
    { name: "call_mcp_tool", args: { ServerName: "entwurf-bridge", ToolName: "entwurf_fresh_call" } },
    { name: "invoke_subagent", args: {} },
  ];
  const results = [
    '{ "conversationId": "only-read" }',
    `[entwurf fresh call →]\n  nonce: ${nonce}`,
    '{ "conversationId": "started" }',
  ];
  const steps = [{ type: "PLANNER_RESPONSE", tool_calls }, ...results.map((content) => ({ type: "GENERIC", content }))];
  world.files.append(parent.path, jsonl(...steps.map((step, n) => ({ step_index: 9 + n, source: "MODEL", ...step }))));
  expect(await value(traceChildren(parent.id, { system: world.system }))).toMatchObject({
    children: [{ nativeId: "started", evidence: "subagent" }],
    unanswered: [{ nonce }],
  });
});
