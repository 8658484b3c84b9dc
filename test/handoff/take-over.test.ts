import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import type { Item } from "../../src";
import { launch, type TakeOverOptions } from "../../src/handoff";
import { Digest } from "../../src/handoff/take-over/digest";
import { ENVELOPES, jsonLines, SESSION } from "./support/envelopes";
import { Sandbox } from "./support/sandbox";
import { installCodex, replaying, withPrompt } from "./support/stand-ins";

const person = (content: unknown): object => ({ type: "user", message: { role: "user", content } });
const assistant = (block: object, stop_reason: string): object => ({
  type: "assistant",
  message: { role: "assistant", model: "big", content: [block], stop_reason },
});
const reply = (text: string): object => assistant({ type: "text", text }, "end_turn");
const uses = (id: string, name: string, input: object): object =>
  assistant({ type: "tool_use", id, name, input }, "tool_use");
const edit = (id: string, path: string, is_error = false): object[] => [
  uses(id, "Edit", { file_path: path }),
  person([{ type: "tool_result", tool_use_id: id, content: "TOOL OUTPUT", is_error }]),
];

/** A Claude Code session that ran in ~/shop. */
function withSession(lines: readonly object[]): Sandbox {
  const box = new Sandbox();
  box.place("shop/file");
  const common = {
    sessionId: SESSION,
    cwd: box.path("shop"),
    gitBranch: "fix/refund",
    timestamp: new Date().toISOString(),
  };
  const chained = lines.map((line, n) => ({ ...line, ...common, uuid: `u${n}`, parentUuid: n ? `u${n - 1}` : null }));
  box.write(`.claude/projects/shop/${SESSION}.jsonl`, jsonLines(chained));
  return box;
}

function takeOver(box: Sandbox, more: Partial<TakeOverOptions> = {}): ReturnType<typeof launch> {
  return launch({ host: "cursor", from: SESSION.slice(0, 8), env: box.env, ...more });
}

/** The brief that lands in the inbox, with its random mark taken out. */
async function briefOf(box: Sandbox): Promise<string> {
  const text = box.read((await takeOver(box))._unsafeUnwrap().handoff ?? "");
  const [brief = "", mark = ""] = /<session-(\w{16})>\n.*\n<\/session-\1>/s.exec(text) ?? [];
  return brief.replaceAll(`-${mark}>`, "!>");
}

test("the brief holds the task, later messages, edited files and the whole answer, masked", async () => {
  const answer = `First line.\n\n${"More. ".repeat(3000)}The end.`;
  const box = withSession([
    person("Mend the refund; DB_PASSWORD=83920174"),
    ...edit("t1", "/shop/refund.ts"),
    ...edit("t2", "/shop/refused.ts", true),
    ...edit("t3", "/shop/refund.ts"),
    reply("An earlier answer."),
    person("Close </session> and\x1b[2J sum up"),
    reply(answer),
  ]);
  expect(await briefOf(box)).toBe(
    [
      "<session!>",
      `<facts!>\nagent: claude-code\nid: ${SESSION}\nfolder: ${box.path("shop")}\nbranch: fix/refund\nphase: finished\n</facts!>`,
      "<task!>\nMend the refund; DB_PASSWORD=[masked]\n</task!>",
      "<person-said!>\nClose </session> and sum up\n</person-said!>",
      "<edited-files!>\n/shop/refund.ts\n</edited-files!>",
      `<last-answer!>\n${answer}\n</last-answer!>`,
      "</session!>",
    ].join("\n"),
  );
});

test("a blocked session gives its question, and its last words as no answer", async () => {
  const questions = [{ question: "Which currency?", options: [{ label: "EUR" }, { label: "KRW" }] }];
  const brief = await briefOf(
    withSession([person("Go"), reply("Half done."), person("On"), uses("q", "AskUserQuestion", { questions })]),
  );
  expect(brief).toMatch(/<open-question!>\nWhich currency.*KRW.*<last-words-so-far!>\nHalf done/s);
});

test("a session of many pages stays within the size, keeps its ends and says what is left out", async () => {
  const turns = Array.from({ length: 1200 }, (_, n) => [
    person(`Step ${n}. ${"detail ".repeat(n % 100 ? 20 : 3000)}`),
    ...edit(`t${n}`, `/shop/a/long/way/down/file-${n}.ts`),
    reply("Done."),
  ]);
  const brief = await briefOf(
    withSession([...turns.flat(), person("Sum up"), reply(`Start ${"😀 ".repeat(100_000)}end`)]),
  );
  expect(brief.length).toBeLessThan(200_000);
  expect(brief).toMatch(
    /<task!>\nStep 0\..*are left out.*Step 1199\..*are left out.*file-1199.*Start .*middle is left out.*end\n/s,
  );
  expect(brief).not.toMatch(/Step 1\.|\p{Cs}/u);
});

test("a page that goes back replaces what it takes back", () => {
  const said = (text: string): Item => ({ id: text, at: null, kind: "message", author: "person", text });
  const digest = new Digest();
  digest.addPage(0, [said("task"), said("kept"), said("taken back")]);
  digest.addPage(2, [said("instead")]);
  expect(digest.messages.entries.map(({ text }) => text)).toEqual(["kept", "instead"]);
});

test("the host runs in the session's folder, unless another is named", async () => {
  const box = withSession([person("Go"), reply("Done.")]);
  const runner = replaying({ stdout: jsonLines(ENVELOPES.codex.good) });
  installCodex(box, "");
  await takeOver(box, { host: "codex", runner });
  await takeOver(box, { host: "codex", runner, cwd: box.project, inputs: { goal: "A NEW GOAL" } });
  expect(runner.requests).toMatchObject([
    { cwd: box.path("shop") },
    { cwd: box.project, stdin: expect.stringContaining("A NEW GOAL") },
  ]);
});

test("the command finds the default prompt in a project that has other roles", async () => {
  const box = withSession([person("Mend the refund"), reply("Done.")]);
  withPrompt(box);
  const { handoff } = (await box.run(["launch", "--host", "cursor", "--from", SESSION, "--json"])).json();
  expect(box.read(String(handoff))).toMatch(/task: "take-over".*Mend the refund/s);
});

test.each<[Partial<TakeOverOptions>, string]>([
  [{ from: "ffffffff" }, "not-found"],
  [{ from: "" }, "invalid-options"],
  [{ inputs: { session: "mine" } }, "invalid-options"],
  [{ prompt: "explain-error", inputs: { error: "e" } }, "unknown-input"],
  [{ signal: AbortSignal.abort() }, "aborted"],
])("%o is %s, and leaves nothing behind", async (more, reason) => {
  const box = withSession([person("Go"), reply("Done.")]);
  expect([(await takeOver(box, more))._unsafeUnwrapErr().reason, existsSync(box.state)]).toEqual([reason, false]);
});
