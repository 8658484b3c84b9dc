import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { type DriveOptions, drive, type RunOutput, type RunRequest } from "../../src/handoff";
import { MAX_TEXT_BYTES } from "../../src/handoff/input/text";
import { MIB } from "../../src/system/limits";
import { ANSWER, ENVELOPES, HOST_IDS, type HostId, jsonLines, REFUSAL, SESSION } from "./support/envelopes";
import { Sandbox } from "./support/sandbox";
import { replaying } from "./support/stand-ins";

function replay(host: string, output: Partial<RunOutput>, more: Partial<DriveOptions> = {}): ReturnType<typeof drive> {
  const box = new Sandbox();
  return drive({ host, prompt: "Why?", env: box.env, cwd: box.project, runner: replaying(output), ...more });
}

async function requestOf(host: HostId, more: Partial<DriveOptions> = {}): Promise<RunRequest> {
  const runner = replaying({ stdout: jsonLines(ENVELOPES[host].good) });
  expect((await replay(host, {}, { ...more, runner }))._unsafeUnwrap().text).toBe(ANSWER);
  return runner.requests[0] as RunRequest;
}

const usage = { input_tokens: 41, output_tokens: 9 };
const TURNS = {
  "claude-code": { model: "big", usage, cost_usd: 0.5, num_turns: 2, tool: "Bash" },
  codex: { model: null, usage, cost_usd: null, num_turns: null, tool: "command_execution" },
  gemini: { model: "big", usage, cost_usd: null, num_turns: null, tool: "run_shell_command" },
  pi: { model: "big", usage: { input_tokens: 40, output_tokens: 8 }, cost_usd: 0.5, num_turns: 2, tool: "bash" },
  copilot: { model: "big", usage: null, cost_usd: null, num_turns: 2, tool: "bash" },
};
const REOPEN = {
  "claude-code": `claude --resume ${SESSION}`,
  codex: `codex resume ${SESSION}`,
  gemini: `gemini --resume ${SESSION}`,
  pi: `pi --session ${SESSION}`,
  copilot: `copilot --resume=${SESSION}`,
};
const LIMITS = {
  "claude-code": "--tools  --strict-mcp-config --setting-sources user",
  codex: "--sandbox read-only",
  gemini: "--policy",
  pi: "--no-tools",
  copilot: "--available-tools=none",
};

describe.each(HOST_IDS)("%s", (host) => {
  const good = jsonLines(ENVELOPES[host].good);

  test("gives the uniform turn, whatever else is printed around it", async () => {
    const { tool, ...rest } = TURNS[host];
    const stdout = `A wrapper's banner\n[warn] {braces}\n{"type":"from-a-later-version"}\n${good}`.replaceAll(
      "\n",
      "\r\n",
    );
    expect((await replay(host, { stdout }))._unsafeUnwrap()).toEqual({
      ...{ ok: true, host, text: ANSWER, session_id: SESSION, ...rest },
      resume_command: { argv: REOPEN[host].split(" "), cwd: expect.stringMatching(/project$/) },
      tool_calls: [{ name: tool, input: { command: "ss" } }],
    });
  });

  test.each([
    [0, "host-error", "bad-envelope"],
    [1, "nonzero-exit", "nonzero-exit"],
  ])("has its own error quoted, with exit code %i", async (exit, reason, error_kind) => {
    const turn = await replay(host, { exit, stdout: jsonLines(ENVELOPES[host].refused), stderr: "a warning" });
    expect(turn._unsafeUnwrapErr()).toEqual({ host, reason, error_kind, message: expect.stringContaining(REFUSAL) });
  });

  test("fails closed on output that is cut at any point", async () => {
    const { env, project: cwd } = new Sandbox();
    for (let length = 0; length < good.length - 1; length += 7) {
      const turn = await drive({
        host,
        prompt: "?",
        env,
        cwd,
        allowTools: true,
        runner: replaying({ stdout: good.slice(0, length) }),
      });
      expect(turn._unsafeUnwrapErr().error_kind).toBe("bad-envelope");
    }
  });

  test("does not take an earlier message for a misshapen or empty answer", async () => {
    const answering = (value: string): string =>
      good.replaceAll(`"${ANSWER}"`, value).replaceAll(/"Port "|"3000 is taken."/g, value);
    expect((await replay(host, { stdout: answering("7") }))._unsafeUnwrapErr().reason).toBe("bad-envelope");
    expect((await replay(host, { stdout: answering('" "') }))._unsafeUnwrapErr().reason).toBe("empty-answer");
  });

  test("is no success when a signal ended it", async () => {
    const { message } = (await replay(host, { stdout: good, exit: "SIGSEGV" }))._unsafeUnwrapErr();
    expect(message).toBe(`${ENVELOPES[host].cli} was ended by SIGSEGV`);
  });

  test("gets the prompt on stdin, no tools unless asked, and none of our secrets", async () => {
    const env = { ...new Sandbox().env, SITREP_TOKEN: "t", SITREP_LOG_KEY: "k", OWN_KEY: "kept" };
    const request = await requestOf(host, { env, resume: SESSION });
    expect(request.args.join(" ")).toContain(LIMITS[host]);
    expect(request.args.join(" ")).toContain(SESSION);
    expect([request.stdin.includes("Why?"), request.args.join().includes("Why?")]).toEqual([true, false]);
    expect(Object.keys(request.env).filter((name) => /KEY|TOKEN/.test(name))).toEqual(["OWN_KEY"]);
    expect((await requestOf(host, { allowTools: true })).args.join(" ")).not.toContain(LIMITS[host]);
  });
});

test.each<[HostId, string, string]>([
  ["claude-code", "/a @b", '{"type":"user","message":{"role":"user","content":"/a @b"},"client_composed":true}\n'],
  ["codex", "/a @b $c $3d costs $5", "/a @b $\u2060c $\u20603d costs $5"],
  ["gemini", "/a x@b \\@c", "Task:\n/a x\\@b \\@c"],
  ["pi", "\n /a @b", "Task:\n\n /a @b"],
  ["copilot", "\u200b/a", "Task:\n\u200b/a"],
  ["copilot", "a /b", "a /b"],
])("%s gets %j as plain text, also with tools", async (host, prompt, stdin) => {
  expect((await requestOf(host, { prompt, allowTools: true })).stdin).toBe(stdin);
});

test("code that Codex quotes back has no invisible character", async () => {
  const stdout = jsonLines(ENVELOPES.codex.good).replace(ANSWER, "echo $\u2060name");
  expect((await replay("codex", { stdout }))._unsafeUnwrap().text).toBe("echo $name");
});

test("Gemini's policy is on disk when it starts, or it does not start", async () => {
  const { args } = await requestOf("gemini");
  expect(readFileSync(args[args.indexOf("--policy") + 1] ?? "", "utf8")).toContain('toolName = "*"\ndecision = "deny"');
  const box = new Sandbox();
  for (const stateDir of [box.write("a-file", ""), box.path("a,b")]) {
    expect((await replay("gemini", {}, { stateDir }))._unsafeUnwrapErr().reason).toBe("spawn-failed");
  }
});

test.each<[HostId, string]>([
  ["gemini", ".gemini/settings.json"],
  ["copilot", ".github/hooks/any.json"],
  ["copilot", ".claude/settings.local.json"],
])("%s is not started where %s declares hooks", async (host, file) => {
  const box = new Sandbox();
  box.place("project/.git/HEAD");
  box.place("project/deep/file");
  const cwd = box.path("project/deep");
  box.write(`project/${file}`, '{ "hooks": {} }');
  await requestOf(host, { cwd });
  const path = box.write(`project/${file}`, '// A comment\n{ "hooks": { "SessionStart": [] } }');
  const failure = (await replay(host, {}, { cwd }))._unsafeUnwrapErr();
  expect(failure).toMatchObject({ reason: "project-hooks", message: expect.stringContaining(path) });
  await requestOf(host, { cwd, allowTools: true });
});

test.each<[Partial<DriveOptions>, string]>([
  [{ host: "cursor" }, "unsupported-host"],
  [{ host: "constructor" }, "unsupported-host"],
  [{ prompt: " \n" }, "empty-prompt"],
  [{ resume: "--yolo" }, "invalid-options"],
  [{ resume: "../other.jsonl" }, "invalid-options"],
  [{ resume: "" }, "invalid-options"],
  [{ host: "codex", resume: "a-name" }, "invalid-options"],
  [{ timeoutSeconds: 0 }, "invalid-options"],
  [{ timeoutSeconds: 7 * 86_400 + 1 }, "invalid-options"],
  [{ cwd: "/no/such/folder" }, "invalid-options"],
  [{ signal: AbortSignal.abort() }, "aborted"],
])("%o is %s, and nothing runs", async (options, reason) => {
  const runner = replaying({});
  expect((await replay("pi", {}, { ...options, runner }))._unsafeUnwrapErr().reason).toBe(reason);
  expect(runner.requests).toEqual([]);
});

test.each<[HostId, number]>([
  ["pi", MAX_TEXT_BYTES],
  ["gemini", 8 * MIB],
])("%s takes a prompt of up to %i bytes", async (host, limit) => {
  expect((await requestOf(host, { prompt: "x".repeat(limit), timeoutSeconds: 7 * 86_400 })).stdin).toHaveLength(limit);
  expect((await replay(host, {}, { prompt: "x".repeat(limit + 1) }))._unsafeUnwrapErr().reason).toBe("too-large");
});

test("a lost session is session-expired only when one was asked for", async () => {
  const output = { exit: 1, stderr: "No session found matching 'abc'" };
  expect((await replay("pi", output, { resume: "abc" }))._unsafeUnwrapErr().error_kind).toBe("session-expired");
  expect((await replay("pi", output))._unsafeUnwrapErr().error_kind).toBe("nonzero-exit");
});

test("stderr is quoted on one short line, without escapes or stack frames", async () => {
  const stderr = `\x1b[31mFirst\x1b[0m\n    at run (file.js:1:1)\n${"noise ".repeat(100_000)}\nLast words\n`;
  const { message } = (await replay("gemini", { exit: 41, stderr }))._unsafeUnwrapErr();
  expect(message).toMatch(/^gemini exited with 41: First noise .{900,1000} Last words$/);
});

test("a runner that throws gives a failure", async () => {
  const turn = await replay("pi", {}, { runner: () => Promise.reject(new Error("no container")) });
  expect(turn._unsafeUnwrapErr()).toMatchObject({ reason: "spawn-failed", message: "pi: no container" });
});
