// Answers that are cut, continued, or followed by a host that does not exit; and what an error may show.
import { once } from "node:events";
import { err, ok } from "neverthrow";
import { expect, test } from "vitest";
import { type DriveOptions, drive, launch, type Runner } from "../../src/handoff";
import { ANSWER, ENVELOPES, HOST_IDS, type HostId, jsonLines, REFUSAL, SESSION } from "./support/envelopes";
import { Sandbox } from "./support/sandbox";
import { installCodex, replaying, withPrompt } from "./support/stand-ins";

function driveWith(host: HostId, runner: Runner, more: Partial<DriveOptions> = {}): ReturnType<typeof drive> {
  const box = new Sandbox();
  return drive({ host, prompt: "Why?", env: box.env, cwd: box.project, runner, ...more });
}

const says = (id: string, text: string, more: object = {}): object => ({
  type: "assistant",
  message: { id, model: "big", content: [{ type: "text", text }], ...more },
});
const told = (text: string): object => ({ type: "user", message: { content: [{ type: "text", text }] } });
const result = (text: string, more: object = {}): object => ({
  type: "result",
  is_error: false,
  result: text,
  session_id: SESSION,
  ...more,
});
const GO_ON = told("Output token limit hit. Carry on.");
const GAVE_UP = "API Error: the response exceeded the 64000 output token maximum.";
const streamed = (messageId: string, deltaContent: string, outcome = "success"): object[] => [
  { type: "assistant.message_delta", data: { messageId, deltaContent } },
  { type: "model.call_finished", data: { outcome } },
];
const COPILOT_END = [
  ...streamed("last", "two."),
  { type: "assistant.message", data: { messageId: "last", content: "two." } },
  { type: "result", sessionId: SESSION, exitCode: 0 },
];
const CODEX_CUT = [
  { type: "thread.started", thread_id: SESSION },
  { type: "item.completed", item: { type: "agent_message", text: "One, " } },
  { type: "turn.failed", error: { message: "Incomplete response returned, reason: max_output_tokens" } },
];

test.each<[HostId, string, object[], string]>([
  [
    "claude-code",
    "a continuation",
    [says("a", "On"), GO_ON, says("b", "e, "), GO_ON, says("c", "two."), result("two.")],
    "One, two.",
  ],
  [
    "claude-code",
    "a stop reason",
    [says("a", "One, ", { stop_reason: "max_tokens" }), says("b", "two."), result("two.")],
    "One, two.",
  ],
  ["claude-code", "two blocks", [says("a", "One,"), says("a", "two."), result("two.")], "One,\ntwo."],
  [
    "claude-code",
    "a hook's feedback",
    [says("a", "On"), GO_ON, says("b", "e, "), told("Stop hook"), says("c", "two."), result("two.")],
    "two.",
  ],
  ["copilot", "a continuation", [...streamed("a", "One, "), ...COPILOT_END], "One, two."],
  ["copilot", "a retry", [...streamed("a", "One, ", "error"), ...COPILOT_END], "two."],
])("%s gives its whole last reply after %s", async (host, _, events, text) => {
  expect((await driveWith(host, replaying({ stdout: jsonLines(events) })))._unsafeUnwrap().text).toBe(text);
});

test.each<[HostId, number, string, string]>([
  ["pi", 0, jsonLines(ENVELOPES.pi.good).replace('"stop"', '"length"'), ANSWER],
  ["codex", 1, jsonLines(CODEX_CUT), "One, "],
  ["claude-code", 0, jsonLines([says("a", "One, "), result("One, ", { stop_reason: "max_tokens" })]), "One, "],
  [
    "claude-code",
    1,
    jsonLines([
      says("a", "On"),
      GO_ON,
      says("b", "e, "),
      says("c", GAVE_UP, { model: "<synthetic>" }),
      result(GAVE_UP, { is_error: true }),
    ]),
    "One, ",
  ],
])("a cut answer of %s, with exit code %i, fails and keeps its text", async (host, exit, stdout, text) => {
  expect((await driveWith(host, replaying({ stdout, exit })))._unsafeUnwrapErr()).toMatchObject({
    reason: "cut-answer",
    partial: { text, resume_command: { argv: expect.arrayContaining([SESSION]) } },
  });
});

test("the command prints a cut answer, says so, logs it and exits with 1", async () => {
  const box = new Sandbox();
  withPrompt(box);
  installCodex(box, `process.stdout.write(${JSON.stringify(jsonLines(CODEX_CUT))}); process.exitCode = 1;`);
  const ran = await box.run("launch --host codex --role dev --prompt ask --inputs-json -".split(" "), '{"topic":"t"}');
  expect(ran).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^One, \n/),
    stderr: expect.stringMatching(/cut short.*\nTo go on: /),
  });
  const [id = ""] = /\d{8}T[^.]+/.exec(ran.stdout.split("/").at(-1) ?? "") ?? [];
  expect(box.read(`${box.state}/log/${id}.jsonl`)).toContain('"partial":{"text":"One, "');
});

/** Prints this, and then waits to be ended. */
function lingering(stdout: string): Runner {
  return async ({ signal }) => {
    await once(signal, "abort");
    return ok({ exit: "SIGTERM", stdout, stderr: "" });
  };
}

test.each(HOST_IDS)("%s has answered if its whole result is out when the time is up, and only then", async (host) => {
  const run = (events: readonly object[]): ReturnType<typeof drive> =>
    driveWith(host, lingering(jsonLines(events)), { timeoutSeconds: 0.01 });
  const { good, refused } = ENVELOPES[host];
  expect((await run(good))._unsafeUnwrap().text).toBe(ANSWER);
  expect((await run(good.slice(0, -1)))._unsafeUnwrapErr().reason).toBe("timeout");
  expect((await run([...refused, { type: "agent_end" }]))._unsafeUnwrapErr().message).toContain(REFUSAL);
});

test("a host is not done while it retries, or may wait for a tool's background work", async () => {
  const runner = replaying({});
  await driveWith("pi", runner);
  await driveWith("pi", runner, { allowTools: true });
  const good = jsonLines(ENVELOPES.pi.good);
  const retrying = jsonLines([...ENVELOPES.pi.refused, { type: "agent_end" }, { type: "auto_retry_start" }]);
  const verdicts = runner.requests.map(({ isDone }) => [isDone?.(good), isDone?.(retrying)]);
  expect(verdicts).toEqual([
    [true, false],
    [false, false],
  ]);
});

test("a session id that is no id gives no command", async () => {
  const stdout = jsonLines(ENVELOPES.pi.good).replace(SESSION, "--yolo");
  expect((await driveWith("pi", replaying({ stdout })))._unsafeUnwrap().resume_command).toBeNull();
});

const TAIL = "8fQ2vLx7Rk3mZp9Tb4Wc6Yd1";
const KEY = `sk-ant-api03-${TAIL}${TAIL}`;

test.each<[string, Runner]>([
  ["stderr", replaying({ exit: 1, stderr: `401 for ${KEY}` })],
  ["an error event", replaying({ stdout: jsonLines(ENVELOPES.codex.refused).replace(REFUSAL, KEY) })],
  ["stray output", replaying({ stdout: `key ${KEY}` })],
  ["a key across the cut", replaying({ exit: 1, stderr: `${"noise ".repeat(50_000)}${KEY}${" x".repeat(232)}` })],
  ["a key split by an escape", replaying({ exit: 1, stderr: KEY.replace("-ant", "\x1b[1m-ant") })],
  ["a runner's failure", async () => err({ reason: "spawn-failed", message: `run -e ${KEY}` })],
  ["what a runner throws", () => Promise.reject(new Error(`run -e ${KEY}`))],
])("a secret in %s is masked, in the log too", async (_, runner) => {
  const box = new Sandbox();
  installCodex(box, "");
  const failure = (await launch({ ...withPrompt(box), host: "codex", runner }))._unsafeUnwrapErr();
  expect(failure.message).toContain("[masked]");
  expect(JSON.stringify(failure) + box.read(`${box.state}/log/${failure.launch.id}.jsonl`)).not.toContain(TAIL);
});
