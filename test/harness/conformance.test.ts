// What every harness must do. A harness that cannot says why here.
import { beforeEach, describe, expect, it } from "vitest";
import { BACKENDS, type Harness, mapSessions, type Peek, peekSession } from "../../src/index";
import { hasSqlite } from "../../src/system/node-sqlite";
import type { Backend, Step } from "../../src/testing";
import { mapRows, peek, texts, value } from "../support/calls";
import { FINISHED, inMemory, jsonl, RUNNING, type SessionOptions } from "../support/world";

type Feature = "interrupt" | "failure" | "title" | "tokens" | "partial batch" | "moved file" | "text file";

const ROWS = { "moved file": "it is rows of a database", "text file": "it is rows of a database" };

const HARNESSES: Record<Backend, { asks: string; resume: string; gaps?: Partial<Record<Feature, string>> }> = {
  pi: { asks: "question", resume: "pi --session ID" },
  omp: { asks: "ask", resume: "omp --resume ID" },
  "claude-code": { asks: "AskUserQuestion", resume: "claude --resume ID" },
  codex: { asks: "request_user_input", resume: "codex resume ID" },
  gemini: { asks: "ask_user", resume: "gemini --resume ID" },
  copilot: { asks: "ask_user", resume: "copilot --resume=ID" },
  opencode: { asks: "question", resume: "opencode -s ID", gaps: ROWS },
  kilo: { asks: "question", resume: "kilo -s ID", gaps: ROWS },
  qwen: { asks: "ask_user_question", resume: "qwen --resume ID" },
  kimi: { asks: "AskUserQuestion", resume: "kimi -r ID", gaps: { "moved file": "the id is the folder's name" } },
  cline: {
    asks: "ask_question",
    resume: "cline --id ID",
    gaps: { "moved file": "it is known by the end of its name", "text file": "it is one JSON document" },
  },
  antigravity: {
    asks: "ask_question",
    resume: "agy --conversation ID",
    gaps: {
      interrupt: "no public file shows one",
      failure: "no public file shows one",
      title: "it is kept in SQLite",
      tokens: "the fields are undocumented",
      "partial batch": "calls have no ids",
      "moved file": "the id is the folder's name",
    },
  },
};

const TWO_CALLS: Step[] = [
  { user: "go" },
  {
    call: [
      { id: "a", name: "read" },
      { id: "b", name: "bash", input: { command: "npm test" } },
    ],
  },
];

it("covers every built-in harness", () => {
  expect(BACKENDS.toSorted()).toEqual(Object.keys(HARNESSES).sort());
});

describe.each(Object.keys(HARNESSES) as Backend[])("%s", (backend) => {
  if (HARNESSES[backend].gaps === ROWS) beforeEach(({ skip }) => skip(!hasSqlite(), "needs node:sqlite"));
  const { asks, resume, gaps = {} } = HARNESSES[backend];
  const needs = (feature: Feature) => it.skipIf(gaps[feature]);
  const read = (options: SessionOptions): Promise<Peek> => {
    const world = inMemory();
    return peek(world, world.session(backend, options).id, { thinking: true });
  };

  it("is found with no set-up, with its id, cwd and resume command", async () => {
    const world = inMemory();
    const { id, path } = world.session(backend);
    const resumeCommand = { argv: resume.replace("ID", id).split(" "), cwd: world.app };
    const map = await value(mapSessions({ system: world.system }));
    expect(map).toMatchObject({
      rows: [{ backend, nativeId: id, cwd: world.app, transcriptPath: path, gardenId: null, verbs: [], resumeCommand }],
      diagnostics: [],
    });
    expect(JSON.parse(JSON.stringify(map))).toStrictEqual(map);
    expect(world.system.openFiles).toBe(0);
  });

  it.each<[string, Step[], string, string[]]>([
    ["a finished turn", [...FINISHED], "waiting-for-user", []],
    ["a new prompt", [...FINISHED, { user: "more" }], "awaiting-assistant", []],
    ["running tools", TWO_CALLS, "tool-running", ["read", "bash"]],
    [
      "answered tools",
      [...TWO_CALLS, { result: "a", output: "" }, { result: "b", output: "" }],
      "awaiting-assistant",
      [],
    ],
    ["a question", [{ user: "go" }, { call: [{ id: "q", name: asks }] }], "needs-input", [asks]],
    [
      "an answered question",
      [{ user: "go" }, { call: [{ id: "q", name: asks }] }, { result: "q", output: "yes" }],
      "awaiting-assistant",
      [],
    ],
    ["a call that a later turn left behind", [...RUNNING, ...FINISHED], "waiting-for-user", []],
    [
      "a reply that only sounds unfinished",
      [{ user: "go" }, { reply: "I'll wait for its completion. [tool:start] x" }],
      "waiting-for-user",
      [],
    ],
  ])("reads %s", async (_, steps, state, pendingTools) => {
    expect(await read({ steps })).toMatchObject({
      state,
      pendingTools,
      stateSource: "transcript",
      unknownBecause: null,
    });
  });

  needs("partial batch")("keeps running while one of two tools does", async () => {
    expect(await read({ steps: [...TWO_CALLS, { result: "b", output: "ok" }] })).toMatchObject({
      state: "tool-running",
      pendingTools: ["read"],
    });
  });

  needs("interrupt")("reads an interrupt", async () => {
    const session = await read({ steps: [...RUNNING, { end: "interrupted" }] });
    expect(session).toMatchObject({ state: "interrupted", pendingTools: [], tools: [{ status: "unanswered" }] });
    expect(texts(session)).toEqual(["fix the parser"]);
  });

  needs("failure")("reads a failure, which costs neither the model nor the token count", async () => {
    const steps: Step[] = [{ user: "a" }, { reply: "b", tokens: 77 }, { user: "c" }, { end: "failed", error: "429" }];
    expect(await read({ steps })).toMatchObject({
      state: "failed",
      error: "429",
      model: { id: "model-1" },
      contextTokens: 77,
    });
  });

  needs("title")("reads the title, in any script", async () => {
    expect((await read({ title: '修复: "终端" #1' })).title).toBe('修复: "终端" #1');
  });

  needs("tokens")("gives the last request's tokens, not a sum", async () => {
    expect((await read({ steps: [...FINISHED, { user: "b" }, { reply: "c", tokens: 194_000 }] })).contextTokens).toBe(
      194_000,
    );
  });

  it("gives the task, messages, tools, thinking, model and the last event's time", async () => {
    const at = "2026-12-31T10:00:00.000Z";
    const steps: Step[] = [
      ...TWO_CALLS,
      { result: "a", output: "text" },
      { result: "b", output: "passed" },
      { reply: "a\u2028b", thinking: "hmm" },
    ];
    expect(await read({ steps, at, model: "m-2" })).toMatchObject({
      task: "go",
      messages: [
        { role: "user", text: "go", at },
        { role: "assistant", text: "a\u2028b", at },
      ],
      tools: [{ name: "read" }, { name: "bash", status: "done", summary: "npm test", output: "passed" }],
      thinking: "hmm",
      model: { id: "m-2", source: "transcript" },
      lastEventAt: at,
      window: { scope: "whole", from: at, to: at },
    });
  });

  needs("text file").each<[string, (text: string) => string | Buffer]>([
    ["a byte order mark", (text) => `\uFEFF${text}`],
    ["CRLF and blank lines", (text) => `\r\n${text.replaceAll("\n", "\r\n\r\n")}`],
    ["no final newline", (text) => text.trimEnd()],
    ["spaces between tokens", (text) => text.replaceAll('":', '" : ').replaceAll(',"', ', "')],
    ["a last line cut inside a character", (text) => Buffer.from(`${text}{"type":"한`).subarray(0, -1)],
    ["lines of no known shape", (text) => text + jsonl(null, [1], "s", { type: "new-kind", message: 7 })],
  ])("gives the same with %s", async (_, resave) => {
    const world = inMemory();
    const { path, text } = world.session(backend, { steps: [...FINISHED, ...TWO_CALLS], title: "Title" });
    const { window: _window, ...clean } = await peek(world, path);
    world.files.addFile(path, resave(text));
    expect(await peek(world, path)).toMatchObject(clean);
  });

  needs("text file")("loses one line to a damaged one, and says so", async () => {
    const world = inMemory();
    const { path, text } = world.session(backend, {
      steps: [{ user: "a" }, { reply: "b" }, { user: "LOST" }, { reply: "d" }],
    });
    world.files.addFile(path, text.replace(/LOST.*/, ""));
    const session = await peek(world, path);
    expect([session.state, texts(session), session.diagnostics]).toMatchObject([
      "waiting-for-user",
      ["a", "b", "d"],
      [{ reason: "malformed-line", path }],
    ]);
  });

  needs("text file").each<[string, (text: string) => string | Buffer]>([
    ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["CR alone", (text) => text.replaceAll("\n", "\r")],
  ])("names %s as the reason why it cannot read a file", async (cause, resave) => {
    const world = inMemory();
    const { path, text } = world.session(backend);
    world.files.addFile(path, resave(text));
    expect(await value(mapSessions({ system: world.system }))).toMatchObject({
      rows: [],
      diagnostics: [{ reason: "unrecognised", path, message: expect.stringContaining(cause) }],
    });
  });

  needs("moved file")("is known by its first lines outside its home", async () => {
    const world = inMemory();
    const { id, text } = world.session(backend);
    expect(await peek(world, world.files.addFile("copy.jsonl", text))).toMatchObject({
      backend,
      nativeId: id,
      state: "waiting-for-user",
    });
  });

  it("gives a reason in place of a command when the folder is gone", async () => {
    expect(await read({ cwd: "/deleted/worktree" })).toMatchObject({
      resumeCommand: null,
      resumeBlockedBy: "cwd-missing",
    });
  });
});

describe("an embedder's own harness", () => {
  const toy: Harness = {
    backend: "toy",
    homes: ({ system }) => [`${system.home()}/.toy`],
    find: (home, scope) => scope.list(home).map(({ path }) => path),
    open(source) {
      const [first] = source.head();
      if (typeof first?.toy !== "string") return null;
      return {
        nativeId: first.toy,
        cwd: null,
        startedAt: null,
        *decode(entries) {
          for (const { tool } of entries) {
            if (tool === "throw") throw new Error("a fault of the harness");
            if (typeof tool === "string") yield { kind: "call", id: tool, name: tool, input: null, asks: false };
          }
        },
      };
    },
  };

  it("gets the state rule, and a throw in it costs one row", async () => {
    const world = inMemory();
    const options = { system: world.system, harnesses: [toy] };
    world.files.addFile(".toy/a", jsonl({ toy: "t1" }, { tool: "saw" }));
    const path = world.files.addFile(".toy/b", jsonl({ toy: "t2" }, { tool: "throw" }));
    const row = { backend: "toy", state: "tool-running", pendingTools: ["saw"], resumeBlockedBy: "not-resumable" };
    expect(await value(mapSessions(options))).toMatchObject({
      rows: [row],
      diagnostics: [{ path, message: "a fault of the harness" }],
    });
    expect(await value(peekSession("T1", options))).toMatchObject(row);
  });

  it("replaces the built-in of the same name", async () => {
    const world = inMemory();
    world.session("pi");
    expect(await mapRows(world, { harnesses: [{ ...toy, backend: "pi" }] })).toEqual([]);
  });
});
