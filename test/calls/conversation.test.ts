import { describe, expect, it } from "vitest";
import { openTranscript, peekSession, readConversation } from "../../src/index";
import type { Step } from "../../src/testing";
import { abortAtFirstPause, reason, value } from "../support/calls";
import { Follower, outline, wholeRead } from "../support/follower";
import { inMemory, jsonl, metered, RUNNING, WORLDS } from "../support/world";

const SECRET = `ghp_${"Ab3d".repeat(9)}`;

function turns(count: number, output = "ok"): Step[] {
  return Array.from({ length: count }, (_, n): Step[] => [
    { user: `q${n}` },
    { call: [{ id: `c${n}`, name: "bash" }] },
    { result: `c${n}`, output },
    { reply: `a${n}` },
  ]).flat();
}

const piLine = (id: string, parentId: string, message: object): string =>
  jsonl({ type: "message", id, parentId, message });

it("gives a call its raw input, its output and the absolute paths that it edited", async () => {
  const world = inMemory();
  const input = { path: "src/../lib/a.ts", newText: "x".repeat(5000) };
  const steps = [{ user: "go" }, { call: [{ id: "c", name: "edit", input }] }, { result: "c", output: "one\ntwo" }];
  const [, tool] = await wholeRead(world.session("pi", { steps }).id, { system: world.system });
  expect(tool).toMatchObject({
    callId: "c",
    name: "edit",
    input,
    output: "one\ntwo",
    status: "done",
    edited: [`${world.app}/lib/a.ts`],
  });
});

it("keeps a call running until its turn ends, whatever its process does, and keeps its id", async () => {
  const world = inMemory();
  const { id, path } = world.session("pi", { steps: RUNNING, age: 9000 });
  const follower = new Follower(id, { system: world.system });
  await follower.catchUp();
  const [, running] = follower.items;
  expect(outline(follower.items)).toBe("fix the parser running");
  world.files.append(path, piLine("x", "e2", { role: "user", content: "again" }));
  expect(await follower.readPage()).toMatchObject({ from: 1 });
  expect(outline(follower.items)).toBe("fix the parser unanswered interrupted again");
  expect(follower.items[1]?.id).toBe(running?.id);
});

it("bounds a page by the limit, and never splits a step", async () => {
  const world = inMemory();
  const calls = ["a", "b", "c", "d"].map((id) => ({ id, name: "read" }));
  const { id } = world.session("pi", { steps: [...turns(3), { user: "more" }, { call: calls }] });
  const pages = await new Follower(id, { system: world.system, limit: 3 }).catchUp();
  expect(pages.map(({ items }) => items.length)).toEqual([2, 3, 3, 2, 3, 4]);
  expect(pages.map(({ hasMore }) => hasMore).indexOf(false)).toBe(pages.length - 1);
});

it("masks whole texts and inputs, also by key, unless told not to", async () => {
  const world = inMemory();
  const { system } = world;
  const input = { login: { password: "plainwords" } };
  const steps = [
    { user: `${"word ".repeat(9000)}${SECRET}` },
    { call: [{ id: "c", name: "db", input }] },
    { result: "c", output: SECRET },
  ];
  const { id } = world.session("claude-code", { steps });
  expect(JSON.stringify(await wholeRead(id, { system }))).not.toMatch(/Ab3d|plainwords/);
  expect(await wholeRead(id, { system, maskSecrets: false })).toMatchObject([{}, { input, output: SECRET }]);
});

it("refuses a cursor that is damaged, another session's, or made with other options", async () => {
  const world = inMemory();
  const { system } = world;
  const [one, other] = [world.session("pi"), world.session("pi")];
  const { cursor: after } = await value(readConversation(one.id, { system }));
  const refused = [
    readConversation(other.id, { system, after }),
    readConversation(one.id, { system, after, thinking: true }),
    readConversation(one.id, { system, after, maskSecrets: false }),
    ...["", "c1", after.slice(0, -1), after.replace(".", ".1")].map((bad) =>
      readConversation(one.id, { system, after: bad }),
    ),
  ];
  expect(await Promise.all(refused.map(reason))).toEqual(refused.map(() => "invalid-cursor"));
});

it("stands behind the identity gate", async () => {
  const world = inMemory();
  const { system } = world;
  const foreign = world.citizen({ record: { nativeSessionId: "another" } });
  expect(await reason(readConversation(foreign.gardenId, { system }))).toBe("foreign-transcript");
  expect(await reason(readConversation(foreign.path, { system }))).toBe("foreign-transcript");
  expect(await reason(readConversation(world.record(), { system }))).toBe("no-transcript");
  const transcript = await value(openTranscript(world.session("pi").path, { system }));
  world.files.addFile(transcript.path, foreign.text);
  expect(await reason(readConversation(transcript, { system }))).toBe("transcript-changed");
});

describe.each(WORLDS)("%s, a cursor starts again", (_, makeWorld) => {
  it.each<[string, (text: string) => string]>([
    [
      "shortened",
      (text) =>
        text.slice(0, text.indexOf('{"type":"message","message":{"role":"user","content":[{"type":"text","text":"q2"')),
    ],
    ["rewritten to the same length", (text) => text.replace("q1", "z1")],
    ["rewritten and longer", (text) => text.replace("q1", "a longer prompt")],
  ])("for a file that was %s", async (_, change) => {
    const world = makeWorld();
    const { id, path, text } = world.session("pi", { steps: turns(3, "o".repeat(3000)), age: 5 });
    const follower = new Follower(id, { system: world.system });
    await follower.catchUp();
    world.files.addFile(path, change(text));
    expect(await follower.readPage()).toMatchObject({ from: 0 });
    expect(follower.items).toEqual(await wholeRead(id, { system: world.system }));
  });
});

it("keeps its cursor short, and its pages right, over hundreds of branches", async () => {
  const world = inMemory();
  const { id, path } = world.session("pi", { steps: [] });
  const branches = Array.from({ length: 300 }, (_, n) => {
    const parent = n ? `kept${n - 1}` : "e0";
    return (
      piLine(`gone${n}`, parent, { role: "user", content: "gone" }) +
      piLine(`kept${n}`, parent, { role: "user", content: `k${n}` })
    );
  });
  world.files.append(path, branches.join(""));
  const follower = new Follower(id, { system: world.system, limit: 7 });
  const pages = await follower.catchUp();
  expect(outline(follower.items)).toBe(branches.map((_, n) => `k${n}`).join(" "));
  expect(Math.max(...pages.map(({ cursor }) => cursor.length))).toBeLessThan(700);
});

it("loses only a damaged line, and says so", async () => {
  const world = inMemory();
  const { id, path, text } = world.session("claude-code", { steps: turns(2) });
  world.files.addFile(path, text.replace('"a0"', '"a0'));
  const { items, diagnostics } = await value(readConversation(id, { system: world.system }));
  expect(items.flatMap((item) => ("text" in item ? item.text : []))).toEqual(["q0", "q1", "a1"]);
  expect(diagnostics).toMatchObject([{ reason: "malformed-line", path }]);
});

describe.each(["pi", "claude-code", "codex", "gemini", "copilot"] as const)("the cost, in %s's format,", (backend) => {
  const world = inMemory();
  const { path, text } = world.session(backend, { steps: turns(400, "o".repeat(10_000)) });
  const lastTurn = text.lastIndexOf("\n", text.lastIndexOf("q399")) + 1;

  it("of a poll is what was appended", async () => {
    world.files.addFile(path, text.slice(0, lastTurn));
    const { cursor } = await value(readConversation(path, { system: world.system, last: 1 }));
    world.files.append(path, text.slice(lastTurn));
    const { system, bytes } = metered(world.system);
    expect(outline((await value(readConversation(path, { system, after: cursor }))).items)).toContain(
      "q399 done a399 finished",
    );
    expect(bytes()).toBeLessThan(200_000);
  });

  it("of the last items is paged by the limit", async () => {
    world.files.addFile(path, text);
    const pages = await new Follower(path, { system: world.system, last: 4, limit: 2 }).catchUp();
    expect(pages.map(({ items }) => outline(items))).toEqual(["q399 done", "a399 finished"]);
  });

  it("of the last items is those alone", async () => {
    world.files.addFile(path, text);
    const { system, bytes } = metered(world.system);
    expect(outline((await value(readConversation(path, { system, last: 4 }))).items)).toBe("q399 done a399 finished");
    expect(bytes()).toBeLessThan(200_000);
  });

  it("of all pages is a few times the file, not the file for each page", async () => {
    world.files.addFile(path, text);
    const { system, bytes } = metered(world.system);
    expect(await new Follower(path, { system, limit: 40 }).catchUp()).toHaveLength(40);
    expect(bytes()).toBeLessThan(5 * text.length);
  });
});

it("honours the signal in a whole read and in a long search backwards", async () => {
  const world = inMemory();
  const { system } = world;
  const { path } = world.session("claude-code", { steps: turns(50, "o".repeat(10_000)) });
  const transcript = await value(openTranscript(path, { system }));
  expect(await reason(readConversation(transcript, { system, signal: abortAtFirstPause() }))).toBe("aborted");
  expect(await reason(peekSession(path, { system, messages: 999, signal: abortAtFirstPause() }))).toBe("aborted");
  expect(system.openFiles).toBe(0);
});
