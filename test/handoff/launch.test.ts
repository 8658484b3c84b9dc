import { existsSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { type LaunchOptions, launch, listLogs, pruneLogs, type Runner, readInbox, readLog } from "../../src/handoff";
import { ANSWER, ENVELOPES, jsonLines, REFUSAL } from "./support/envelopes";
import { Sandbox } from "./support/sandbox";
import { installCodex, replaying, withPrompt } from "./support/stand-ins";

const GOOD = { stdout: jsonLines(ENVELOPES.codex.good) };
const REFUSED = { exit: 1, stdout: jsonLines(ENVELOPES.codex.refused) };
const SKILL_ONCE = /^About [^#]*## Skill context: Care\n[^#]*THE SKILL'S BODY\n$/;

function start(box: Sandbox, more: Partial<LaunchOptions> = {}): ReturnType<typeof launch> {
  installCodex(box, "");
  return launch({ ...withPrompt(box), host: "codex", runner: replaying(GOOD), ...more });
}

async function kinds(box: Sandbox, id: string | null): Promise<string[]> {
  return (await readLog(id ?? "", box.options))._unsafeUnwrap().entries.map(({ kind }) => kind);
}

test("a driven turn gets the skill once, and its prompt is in the log before it starts", async () => {
  const [box, answering] = [new Sandbox(), replaying(GOOD)];
  let loggedBefore: unknown;
  const runner: Runner = async (request) => {
    loggedBefore = (await listLogs(box.options))._unsafeUnwrap().items;
    return answering(request);
  };
  const { id, ...record } = (await start(box, { runner }))._unsafeUnwrap();
  const { stdin } = answering.requests[0] ?? {};
  expect(record).toMatchObject({
    host: "codex",
    effective_tier: 1,
    mode: "drive",
    driven: true,
    turn: { text: ANSWER },
  });
  expect(stdin).toMatch(SKILL_ONCE);
  expect(loggedBefore).toMatchObject([{ id, role: "dev", prompt: "ask", host: "codex", last: "launcher.input" }]);
  expect((await readLog(id ?? "", box.options))._unsafeUnwrap().entries).toMatchObject([
    { kind: "launcher.input", data: { inputs: { topic: "ports" }, rendered_prompt: stdin, effective_tier: 1 } },
    { kind: "host.turn", data: record.turn },
  ]);
});

test.each(["cursor", "gemini", "never-heard-of"])("%s gets the prompt through the inbox", async (host) => {
  const box = new Sandbox();
  const { id, handoff, driven } = (await start(box, { host }))._unsafeUnwrap();
  const item = (await readInbox(id ?? "", box.options))._unsafeUnwrap();
  expect([driven, item.path, item.body]).toEqual([false, handoff, expect.stringMatching(SKILL_ONCE)]);
  expect(await kinds(box, id)).toEqual(["launcher.input", "inbox.handoff"]);
});

test("a failed drive lands in the inbox, as written and not as escaped for the host", async () => {
  const box = new Sandbox();
  const failure = (await start(box, { runner: replaying(REFUSED), inputs: { topic: "$name" } }))._unsafeUnwrapErr();
  expect(failure.launch).toMatchObject({
    driven: false,
    error_kind: "nonzero-exit",
    error: expect.stringContaining(REFUSAL),
  });
  expect(box.read(failure.launch.handoff ?? "")).toContain("About $name.");
  expect(await kinds(box, failure.launch.id)).toEqual(["launcher.input", "host.error", "inbox.handoff"]);
});

test.each([{ role: "nobody" }, { inputs: {} }])(
  "a launch with %o cannot render, and leaves nothing behind",
  async (more) => {
    const box = new Sandbox();
    expect((await start(box, more))._unsafeUnwrapErr().launch).toMatchObject({ id: null, error_kind: "render-error" });
    expect(existsSync(box.state)).toBe(false);
  },
);

describe("a write that fails", () => {
  const breakingLog = (box: Sandbox, runner: Runner): Runner => {
    return (request) => {
      rmSync(`${box.state}/log`, { recursive: true });
      box.write(`${box.state}/log`, "");
      return runner(request);
    };
  };

  test("before the drive stops it", async () => {
    const [box, runner] = [new Sandbox(), replaying(GOOD)];
    box.write(`${box.state}/log`, "");
    expect([(await start(box, { runner }))._unsafeUnwrapErr().reason, runner.requests]).toEqual(["write-failed", []]);
  });

  test("after an answer is reported with the answer", async () => {
    const box = new Sandbox();
    const failure = (await start(box, { runner: breakingLog(box, replaying(GOOD)) }))._unsafeUnwrapErr();
    expect(failure).toMatchObject({ reason: "write-failed", launch: { driven: true, turn: { text: ANSWER } } });
  });

  test("in the log does not keep a failed drive from the inbox", async () => {
    const box = new Sandbox();
    const failure = (await start(box, { runner: breakingLog(box, replaying(REFUSED)) }))._unsafeUnwrapErr();
    expect([failure.reason, box.read(failure.launch.handoff ?? "")]).toEqual([
      "write-failed",
      expect.stringContaining("About ports"),
    ]);
  });

  test("in the inbox is reported beside the host's error", async () => {
    const box = new Sandbox();
    box.write(`${box.state}/inbox`, "");
    const { launch, message } = (await start(box, { runner: replaying(REFUSED) }))._unsafeUnwrapErr();
    expect([launch.handoff, message]).toEqual([
      undefined,
      expect.stringMatching(/credit is used up; cannot write .*inbox/),
    ]);
  });
});

describe("the log", () => {
  async function logged(key?: string): Promise<{ box: Sandbox; id: string; path: string; lines: string[] }> {
    const box = new Sandbox();
    if (key) box.env.SITREP_LOG_KEY = key;
    const id = (await start(box))._unsafeUnwrap().id ?? "";
    const path = `${box.state}/log/${id}.jsonl`;
    return { box, id, path, lines: box.read(path).split(/(?<=\n)/) };
  }

  test("with a key shows nothing, and opens with that key alone", async () => {
    const { box, id, path } = await logged("open sesame");
    expect(box.read(path)).not.toMatch(/About ports|Port 3000|launcher\.|open sesame/);
    rmSync(`${box.state}/log/salt`);
    expect(await kinds(box, id)).toEqual(["launcher.input", "host.turn"]);
    const withKey = (SITREP_LOG_KEY?: string): typeof box.env => ({ ...box.env, SITREP_LOG_KEY }) as typeof box.env;
    expect((await readLog(id, { env: withKey("other") }))._unsafeUnwrapErr().reason).toBe("wrong-key");
    expect((await listLogs({ env: withKey() }))._unsafeUnwrap().diagnostics).toMatchObject([
      { id, reason: "key-required" },
    ]);
    expect((await pruneLogs({ env: withKey(), olderThanSeconds: 0 }))._unsafeUnwrap()).toEqual({ pruned: 1 });
  });

  test.each<[string, (lines: string[]) => string[]]>([
    ["reordered", (lines) => lines.toReversed()],
    ["robbed of its first record", (lines) => lines.slice(1)],
    ["altered", (lines) => lines.map((line) => line.replace('"data":"', '"data":"AAAA'))],
    ["added to", (lines) => [...lines, '{"format":1,"ts":"","kind":"host.turn","data":{}}\n']],
  ])("that is encrypted and then %s is refused", async (_, change) => {
    const { box, id, path, lines } = await logged("open sesame");
    box.write(path, change(lines).join(""));
    expect((await readLog(id, box.options))._unsafeUnwrapErr().reason).toBe("tampered");
  });

  test("is not written in the clear when the key is set but empty", async () => {
    const box = new Sandbox();
    box.env.SITREP_LOG_KEY = "";
    expect([(await start(box))._unsafeUnwrapErr().reason, existsSync(box.state)]).toEqual(["write-failed", false]);
  });

  test("loses only its damaged lines, and says which", async () => {
    const { box, id, path, lines } = await logged();
    box.write(path, `${lines[0]}junk\n${lines[1]}{"format":1,"ts`);
    expect((await readLog(id, box.options))._unsafeUnwrap()).toMatchObject({
      entries: { length: 2 },
      damaged_lines: [2, 4],
    });
    box.write(path, `${lines[0]}{"format":2,"sealed":"in another form"}\n`);
    expect((await readLog(id, box.options))._unsafeUnwrapErr().reason).toBe("newer-format");
  });
});
