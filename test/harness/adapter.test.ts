// A custom harness, whose decoder runs newest first, gets everything that is folded from steps.
import { expect, it } from "vitest";
import {
  type Entry,
  type Harness,
  mapSessions,
  peekSession,
  readConversation,
  type TranscriptEvent,
} from "../../src/index";
import { value } from "../support/calls";
import { Follower, outline, wholeRead } from "../support/follower";
import { inMemory, jsonl, metered } from "../support/world";

function* decode(entries: Iterable<Entry>): Generator<TranscriptEvent> {
  let undone = 0;
  for (const { role, text, call, result, undo, time: at } of entries) {
    if (typeof undo === "number") undone += undo;
    else if (undone > 0) undone--;
    else if (result) yield { kind: "result", id: result, text: "out", failed: false, at };
    else if (typeof text === "string") {
      if (call) yield { kind: "call", id: call, name: "run", input: { command: "ls" }, asks: false, at };
      else if (role === "agent") yield { kind: "turn-end", outcome: "finished", at };
      yield { kind: "message", author: role === "agent" ? "assistant" : "person", text, at };
      yield { kind: "request", at };
    }
  }
}

const notes: Harness = {
  backend: "notes",
  homes: ({ system }) => [`${system.home()}/.notes`],
  find: (home, scope) => scope.list(home).map(({ path }) => path),
  open(source) {
    const [first] = source.head();
    return typeof first?.notesId === "string" ? { nativeId: first.notesId, cwd: null, startedAt: null, decode } : null;
  },
};

const LINES = [
  { role: "user", text: "q0" },
  { role: "agent", text: "looking", call: "c" },
  { result: "c" },
  { role: "agent", text: "a0" },
  { role: "user", text: "mistake" },
  { undo: 1 },
  { role: "user", text: "q1" },
];

it("has a conversation, in pages, that obeys the law through its own rewinds", async () => {
  const { system } = inMemory();
  const options = { system, harnesses: [notes] };
  const path = system.addFile(".notes/a.jsonl", jsonl({ notesId: "n1" }));
  const follower = new Follower("n1", { ...options, limit: 2 });
  for (const line of LINES) {
    system.append(path, jsonl(line));
    await follower.catchUp();
    expect(follower.items).toEqual(await wholeRead("n1", options));
  }
  expect(outline(follower.items)).toBe("q0 looking done a0 finished q1");
  expect((await value(readConversation("n1", { ...options, last: 3 }))).items).toEqual(follower.items.slice(-3));
  expect(await value(peekSession("n1", options))).toMatchObject({ task: "q0", phase: "working" });
});

it("is read only at its ends for a row", async () => {
  const world = inMemory();
  const turn = jsonl({ role: "user", text: "q" }, { role: "agent", text: "a".repeat(10_000) });
  world.files.addFile(".notes/a.jsonl", jsonl({ notesId: "n1" }) + turn.repeat(1000));
  const { system, bytes } = metered(world.system);
  expect((await value(mapSessions({ system, harnesses: [notes] }))).rows).toMatchObject([
    { state: "waiting-for-user" },
  ]);
  expect(bytes()).toBeLessThan(2 ** 21);
});

it("loses only its subagents to a `children` that throws, which is no fault of the file", async () => {
  const world = inMemory();
  world.session("pi");
  const path = world.files.addFile(".notes/a.jsonl", jsonl({ notesId: "n1" }, ...LINES));
  const children = (): never => {
    throw new TypeError("a bug");
  };
  expect(await value(mapSessions({ system: world.system, harnesses: [{ ...notes, children }] }))).toMatchObject({
    rows: { length: 2 },
    diagnostics: [{ reason: "internal-error", path, message: "a bug" }],
  });
});
