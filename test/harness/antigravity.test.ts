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
