import { writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { readConversation, streamConversation } from "../../src/calls/read-conversation";
import type { ConversationOptions, Item } from "../../src/index";
import type { Step } from "../../src/testing";
import { value } from "../support/calls";
import { inMemory, onDisk } from "../support/world";

/** In each turn, the first call ends last. */
const STEPS = Array.from({ length: 30 }, (_, n): Step[] => [
  { user: `question ${n}` },
  { call: ["slow", "fast"].map((name) => ({ id: `${name}${n}`, name })) },
  { result: `fast${n}`, output: "x".repeat(9000) },
  { result: `slow${n}`, output: "y".repeat(9000) },
  { reply: `answer ${n}` },
]).flat();

it.each(["pi", "claude-code", "codex", "gemini", "copilot"] as const)(
  "what a sink gets of %s, and the rest, are the page",
  async (backend) => {
    const world = inMemory();
    const { system, files } = world;
    const { path, text } = world.session(backend, { steps: STEPS });
    const lines = text.split(/(?<=\n)/);
    const asked: ConversationOptions[] = [{}, { limit: 70 }, { last: 9 }];
    for (let cut = 20; cut < 32; cut++) {
      files.addFile(path, lines.slice(0, cut).join(""));
      const { cursor } = await value(readConversation(path, { system }));
      files.append(path, lines.slice(cut).join(""));
      for (const options of [{ after: cursor }, { after: cursor, limit: 50 }, ...asked.splice(0)]) {
        const early: Item[] = [];
        const sink = async (items: readonly Item[]) => early.push(...items) > 0;
        const rest = await value(streamConversation(path, { system, ...options }, sink));
        const page = await value(readConversation(path, { system, ...options }));
        expect({ ...rest, items: [...early, ...rest.items] }).toEqual(page);
        if (!("last" in options)) expect(early.length).toBeGreaterThan(20);
      }
    }
  },
);

it("stops reading when the sink has had enough", async () => {
  const world = inMemory();
  const { id } = world.session("pi", { steps: STEPS });
  let calls = 0;
  const page = await value(streamConversation(id, { system: world.system }, async () => ++calls < 0));
  expect([calls, page.hasMore]).toEqual([1, true]);
});

it.each([
  ["shortened", (text: string) => text.slice(0, 5000), /shrank/],
  ["written anew", (text: string) => text.replaceAll("answer", "ANSWER"), /rewritten/],
])("fails when the file is %s under it", async (_, change, message) => {
  const world = onDisk();
  const { path, text } = world.session("pi", { steps: STEPS });
  const result = await streamConversation(path, { system: world.system }, async () => {
    writeFileSync(path, change(text));
    return true;
  });
  expect(result._unsafeUnwrapErr().message).toMatch(message);
});
