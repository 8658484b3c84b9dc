import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { BACKENDS, type Harness, type SearchOptions, type System, searchSessions } from "../../src/index";
import { foldCase } from "../../src/search/letter-case";
import type { Step } from "../../src/testing";
import { abortAtFirstPause, reason, runs, value } from "../support/calls";
import { inMemory, jsonl, metered } from "../support/world";

const SECRET = "ghp_Zq7vK2mXp9LwAb3dEf6hJk8nRs1tUv4yZ0cD";
const said = (text: string): Step[] => [{ user: text }, { reply: "done" }];
const edit = (id: string, file_path: string): Step => ({ call: [{ id, name: "Edit", input: { file_path } }] });

async function found({ system }: { system: System }, phrases: string[], options: SearchOptions = {}) {
  return (await value(searchSessions(phrases, { system, ...options }))).rows.map(({ nativeId }) => nativeId);
}

describe.each(BACKENDS.filter((backend) => !["opencode", "kilo"].includes(backend)))("in %s", (backend) => {
  it("needs every phrase, and looks in tools only when asked", async () => {
    const world = inMemory();
    const call = { call: [{ id: "c", name: "probe", input: { depth: 4711, needle: ["a walrus"] } }] };
    const steps = [
      { user: "the École" },
      call,
      { result: "c", output: "a narwhal" },
      { reply: "is closed", thinking: "an otter" },
    ];
    const { id } = world.session(backend, { steps, age: 60 });
    expect(await found(world, ["éCOLE", "Is Closed"])).toEqual([id]);
    expect(await found(world, ["école", "walrus", "narwhal", "4711"], { inTools: true })).toEqual([id]);
    for (const phrases of [["école", "open"], ["école is"], ["walrus"], ["narwhal"]])
      expect(await found(world, phrases)).toEqual([]);
    for (const phrase of ["otter", "needle", "timestamp"])
      expect(await found(world, [phrase], { inTools: true })).toEqual([]);
    expect(world.system.openFiles).toBe(0);
  });
});

it.each(["pi", "omp", "claude-code", "codex", "gemini", "copilot", "cline"] as const)(
  "finds %s's title, wherever it is kept",
  async (backend) => {
    const world = inMemory();
    world.session(backend, { title: "Theme refactor", age: 60 });
    const { rows } = await value(searchSessions(["theme", "parser"], { system: world.system }));
    expect(rows.map(({ matches }) => matches.map(({ author }) => author))).toEqual([["title", "person"]]);
  },
);

it("finds what a plain comparison finds, however the file escapes it and wherever its blocks end", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'abkKsS "\\/éÉßİıσς\u212a환🎉'), minLength: 1, maxLength: 9 });
  const property = fc.asyncProperty(
    text,
    fc.nat(5),
    fc.integer({ min: -70, max: 5 }),
    fc.boolean(),
    async (word, cut, shift, escapes) => {
      const phrase = [...word.toUpperCase()].slice(0, cut + 3).join("") + (cut === 0 ? "b" : "");
      fc.pre(phrase.trim() !== "");
      const world = inMemory();
      const { id, path, text: written } = world.session("pi", { steps: said(`<${word}>`) });
      const hex = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
      const escaped = escapes ? written.replace(/[^ -~]/g, (unit) => (unit === "\n" ? unit : hex(unit))) : written;
      const filler = "-".repeat(128 * 1024 - escaped.indexOf("<") + shift);
      world.files.addFile(path, escaped.replace("<", `${filler}<`));
      const holds = [`<${word}>`, "done"].some((message) => foldCase(message).includes(foldCase(phrase)));
      expect(await found(world, [phrase])).toEqual(holds ? [id] : []);
    },
  );
  await fc.assert(property, runs(150));
});

it("neither finds nor shows a secret, unless masking is off", async () => {
  const world = inMemory();
  const call = { call: [{ id: "c", name: "Bash", input: { password: "hunter2hunter2" } }] };
  const { id } = world.session("claude-code", {
    title: `key ${SECRET}`,
    steps: [{ user: `use ${SECRET} now` }, call, { result: "c", output: SECRET }],
  });
  for (const phrase of [SECRET, SECRET.slice(6, 14), "hunter2"]) {
    expect(await found(world, [phrase], { inTools: true })).toEqual([]);
    expect(await found(world, [phrase], { inTools: true, maskSecrets: false })).toEqual([id]);
  }
  const { rows } = await value(searchSessions("use [masked]", { system: world.system }));
  expect(rows[0]?.matches).toMatchObject([{ text: "use [masked] now", spans: [[0, 12]] }]);
});

it("shows each phrase in its place, without escapes, before it shows one twice", async () => {
  const world = inMemory();
  const far = `${"ß🎉 ".repeat(300)}\u001b[31mthe Straße\u001b[0m ends ${"🎉".repeat(300)}`;
  world.session("pi", { steps: ["one cat", "two cats", "three cats", far].flatMap(said) });
  const { rows } = await value(searchSessions(["cat", "STRASSE"], { system: world.system }));
  const matches = rows[0]?.matches ?? [];
  expect(matches.map(({ text, spans }) => spans.map(([start, end]) => text.slice(start, end)))).toEqual([
    ["cat"],
    ["cat"],
    ["Straße"],
  ]);
  expect(matches[2]?.text).toMatch(/^…[ß🎉 ]{20,60}the Straße ends 🎉{20,80}…$/u);
});

it("finds an edit by whole names of its path, once it has been made", async () => {
  const world = inMemory();
  const steps = [{ user: "go" }, edit("a", "src/myapp.ts"), { result: "a", output: "ok" }, edit("b", "src/open.ts")];
  const { id } = world.session("claude-code", { steps });
  for (const edited of [
    "myapp.ts",
    "app/src/myapp.ts",
    `${world.app}/src/myapp.ts`,
    "./app/src/myapp.ts",
    "~/app/src/myapp.ts",
  ]) {
    expect(await found(world, [], { edited })).toEqual([id]);
  }
  for (const edited of ["app.ts", "MYAPP.TS", "/src/myapp.ts", "./src/myapp.ts", "open.ts"])
    expect(await found(world, [], { edited })).toEqual([]);
  expect(await found(world, ["absent"], { edited: "myapp.ts" })).toEqual([]);
});

it("lists the newest first, and reads no further than it takes to know that there are more", async () => {
  const world = inMemory();
  const made = [5, 1, 3, 900, 4].map((age) => world.session(age === 3 ? "codex" : "pi", { age, cwd: `/p${age}` }));
  const { system, opened } = metered(world.system);
  const { rows, hasMore } = await value(searchSessions("parser", { system, limit: 2, processes: false }));
  expect([rows.map(({ cwd }) => cwd), hasMore, opened.includes(made[3]?.path ?? "")]).toEqual([
    ["/p1", "/p3"],
    true,
    false,
  ]);
  expect(await value(searchSessions("parser", { system, limit: 4, sinceSeconds: 60 }))).toMatchObject({
    hasMore: false,
  });
  expect(await found(world, ["parser"], { backends: ["codex"] })).toEqual([made[2]?.id]);
  expect(await found(world, ["parser"], { project: "P9" })).toEqual([made[3]?.id]);
});

it("searches what a custom harness decodes, and its subagents", async () => {
  const world = inMemory();
  const encoded = (text: string): string => jsonl({ text: Buffer.from(text).toString("base64") });
  const [parent, child] = [
    world.files.addFile("mine/a", encoded("a cat")),
    world.files.addFile("mine/b", encoded("a dog")),
  ];
  const mine: Harness = {
    backend: "mine",
    homes: () => [world.path("mine")],
    find: () => [parent],
    children: (path) => (path === parent ? [child] : []),
    open: ({ path }) => ({
      nativeId: path.slice(-1),
      cwd: null,
      startedAt: null,
      decode: (entries) =>
        [...entries].map(({ text }) => ({ kind: "message", author: "person", text: atob(String(text)) })),
    }),
  };
  expect([
    await found(world, ["cat"], { harnesses: [mine] }),
    await found(world, ["dog"], { harnesses: [mine] }),
  ]).toEqual([["a"], ["b"]]);
});

it("loses only its own row to a bad file, honours the signal, and needs something to look for", async () => {
  const world = inMemory();
  const { system } = world;
  const [good, bad] = [world.session("pi"), world.session("pi")];
  system.deny(bad.path);
  expect(await value(searchSessions("parser", { system }))).toMatchObject({
    rows: [{ nativeId: good.id }],
    diagnostics: [{ reason: "unreadable", path: bad.path }],
  });
  for (const phrases of [[], [""], ["parser", " "]])
    expect(await reason(searchSessions(phrases, { system }))).toBe("invalid-options");
  expect(await reason(searchSessions("parser", { system, signal: abortAtFirstPause() }))).toBe("aborted");
  expect(system.openFiles).toBe(0);
});
