import { expect, it } from "vitest";
import { peekSession } from "../../src/index";
import { peek, reason, texts } from "../support/calls";
import { inMemory, type Made } from "../support/world";

it.each<[string, (made: Made) => string]>([
  ["garden id", ({ gardenId }) => gardenId.toLowerCase()],
  ["suffix", ({ gardenId }) => gardenId.slice(-6).toUpperCase()],
  ["native id", ({ id }) => id],
  ["prefix", ({ id }) => id.slice(0, 8).toUpperCase()],
  ["path", ({ path }) => path],
  ["relative path", ({ path }) => path.replace("/home/dev/", "")],
  ["path from the home folder", ({ path }) => path.replace("/home/dev", "~")],
])("finds a citizen by %s", async (_, selector) => {
  const world = inMemory();
  const made = world.citizen();
  world.citizen();
  expect(await peek(world, selector(made))).toMatchObject({ gardenId: made.gardenId, task: "fix the parser" });
});

it("never picks among rivals, and names each by a selector of its own", async () => {
  const world = inMemory();
  const { system } = world;
  const twins = ["20270101T000000-abcdef", "20270102T000000-abcdef"].map(
    (gardenId) => world.citizen({ record: { gardenId } }).gardenId,
  );
  const { id, path, text } = world.session("pi");
  const copy = world.files.addFile(".pi/agent/sessions/--other--/renamed.jsonl", text);
  expect(await peekSession("abcdef", { system })).toMatchObject({ error: { reason: "ambiguous", candidates: twins } });
  expect(await peekSession(id, { system })).toMatchObject({
    error: { reason: "ambiguous", candidates: expect.arrayContaining([path, copy]) },
  });
  expect(await peekSession("1a2b", { system })).toMatchObject({ error: { candidates: { length: 4 } } });
});

it("prefers a whole id to a longer one that starts with it, and finds an id that the file's name does not show", async () => {
  const world = inMemory();
  const { path, text } = world.session("pi", { id: "task" });
  world.session("pi", { id: "task-2" });
  expect((await peek(world, "task")).nativeId).toBe("task");
  world.files.addFile(path, text.replace('"id":"task"', '"id":"hidden"'));
  expect((await peek(world, "hidden")).transcriptPath).toBe(path);
});

it("never lets a garden id fall through to a file", async () => {
  const world = inMemory();
  const { system } = world;
  const fails = (record: object) => reason(peekSession(world.citizen({ record }).gardenId, { system }));
  world.files.addFile("here.jsonl", world.session("pi").text);
  expect(await fails({ transcriptPath: null })).toBe("no-transcript");
  expect(await fails({ transcriptPath: "here.jsonl" })).toBe("relative-path");
  expect(await fails({ transcriptPath: "/gone" })).toBe("transcript-missing");
  expect(await fails({ cwd: "" })).toBe("not-found");
});

it("lets the one record that claims a path be its gate", async () => {
  const world = inMemory();
  const { path } = world.citizen({ record: { nativeSessionId: "another" } });
  expect(await peek(world, path)).toMatchObject({
    identity: "foreign-transcript",
    messages: [],
    task: null,
    model: null,
  });
  world.record({ transcriptPath: path });
  expect(await peek(world, path)).toMatchObject({ identity: "verified", gardenId: null });
});

it.each(["", " ", "ffffff", "/no/such/file", "a\0/b"])("names the failure for %j", async (selector) => {
  const world = inMemory();
  world.citizen();
  expect(await reason(peekSession(selector, { system: world.system }))).toBe("not-found");
});

it("keeps as much as it is asked to, masked unless told otherwise", async () => {
  const world = inMemory();
  const key = `ghp_${"Q7zK".repeat(9)}`;
  const steps = [
    { user: `use ${key}` },
    { call: [{ id: "c", name: "bash", input: { command: `echo ${key}` } }] },
    { result: "c", output: key },
    { reply: "😀".repeat(9), thinking: key },
  ];
  const { id } = world.session("pi", { steps, title: key });
  expect(await peek(world, id, { messages: 0, tools: 0 })).toMatchObject({ messages: [], tools: [], thinking: null });
  expect(texts(await peek(world, id, { messages: 1, chars: 6 }))).toEqual(["😀😀…"]);
  expect(JSON.stringify(await peek(world, id, { thinking: true }))).not.toContain("Q7zK");
  expect((await peek(world, id, { maskSecrets: false })).task).toBe(`use ${key}`);
});

const LAUNCH =
  "You are a fresh visible citizen that entwurf opened.\n\nFIRST ACTION: call entwurf_v2 with target=20270101T110000-aa11bb, intent=x";
const WITH_TASK = `${LAUNCH}\n\nAfter the tool receipt, carry out this task:\n\nReview the diff`;

it.each([
  [[WITH_TASK]],
  [[LAUNCH, "Review the diff"]],
  [[`Decode the following JSON string literal and obey it: ${JSON.stringify(WITH_TASK)}`]],
])("names the parent and the task of a launched child (%#)", async (prompts) => {
  const world = inMemory();
  const { id } = world.session("pi", { steps: prompts.map((user) => ({ user })) });
  expect(await peek(world, id)).toMatchObject({
    task: "Review the diff",
    parent: { id: "20270101T110000-aa11bb", evidence: "nonce" },
  });
});
