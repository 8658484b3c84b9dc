import { watch } from "node:fs";
import { describe, expect, test } from "vitest";
import { type Launch, listInbox, listLogs, readLog } from "../../../src/handoff";
import { MAX_TEXT_BYTES } from "../../../src/handoff/input/text";
import { ANSWER, SESSION } from "../../handoff/support/envelopes";
import { finish, Sandbox } from "../../handoff/support/sandbox";
import { SAVED_AS } from "../../handoff/support/saved";
import {
  ANSWERING,
  expectStubbornGone,
  installCodex,
  STUBBORN,
  untilStubbornRuns,
  withPrompt,
} from "../../handoff/support/stand-ins";

const ASK = ["--role", "dev", "--prompt", "ask", "--inputs-json", "-"];
const DRIVE = ["drive", "--host", "codex", "--prompt-file", "-"];
const INPUTS = '{\n"topic": "Grüße"\n}\n';

function project(): Sandbox {
  const box = new Sandbox();
  withPrompt(box);
  return box;
}

describe("render", () => {
  test.each(SAVED_AS)("takes inputs saved with %s", async (_, save) => {
    expect(await project().run(["render", ...ASK], save(INPUTS))).toMatchObject({
      code: 0,
      stdout: "About Grüße.\nExtra: \n",
    });
  });

  test("names a failure on stderr, and in JSON when asked", async () => {
    const ran = await project().run(["render", ...ASK, "--json"], "");
    expect([ran.code, ran.stderr]).toEqual([1, "sitrep-handoff: missing required input(s): topic\n"]);
    expect(ran.json()).toMatchObject({ error: { reason: "missing-input", names: ["topic"] } });
  });

  test("reads 16 MiB of stdin, and no more", async () => {
    const run = async (bytes: number): Promise<unknown> =>
      (await project().run(["render", ...ASK, "--json"], '{"topic":"t"}'.padEnd(bytes))).json();
    expect(await run(MAX_TEXT_BYTES)).toMatchObject({ skill_hint: "care" });
    expect(await run(MAX_TEXT_BYTES + 1)).toMatchObject({ error: { reason: "too-large" } });
  });

  test("finds the samples from a folder that has no roles", async () => {
    const args = [
      "--host",
      "cursor",
      "--role",
      "developer",
      "--prompt",
      "explain-error",
      "--inputs-json",
      "-",
      "--json",
    ];
    const box = new Sandbox();
    const { handoff = "" } = (await box.run(["launch", ...args], '{"error":"EBUSY"}')).json<Launch>();
    expect(box.read(handoff)).toMatch(/EBUSY[\s\S]*## Skill context: evidence-first/);
  });
});

test.each([
  [["--json"], 2, /no command/],
  [["log", "forget", "20270101T000000000Z-00000000"], 1, /no such log/],
  [["render", "--role", "dev"], 2, /--prompt is required/],
  [["inbox", "prune"], 2, /--older-than is required/],
  [[...DRIVE, "--timeout", "soon"], 2, /--timeout takes/],
  [["hosts", "vim"], 1, /unknown host "vim"/],
  [["drive", "--host", "pi", "--prompt-file", "absent.md"], 1, /absent.md does not exist/],
  [["inbox", "read", "nothing"], 1, /no such inbox item/],
  [["inbox", "forget", "20270101T000000000Z-00000000"], 1, /no such inbox item/],
  [["log", "read", "../x"], 1, /no such log/],
])("%j exits with %i and one line", async (args, code, message) => {
  const ran = await project().run(args);
  expect(ran).toMatchObject({ code, stdout: "", stderr: expect.stringMatching(message) });
  expect(ran.stderr.trim()).not.toContain("\n");
});

test("with no arguments it prints its help", async () => {
  expect(await project().run([])).toMatchObject({ code: 0, stdout: expect.stringContaining("Usage: sitrep-handoff") });
});

test("skill prints a section or a note, and exits with 0", async () => {
  const box = project();
  expect(await box.run(["skill", "care"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^## Skill context: Care\n/),
  });
  expect(await box.run(["skill", "absent"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^>.*not found.*\n$/),
  });
});

test("hosts says why a host cannot be driven", async () => {
  const box = project();
  installCodex(box, "");
  expect((await box.run(["hosts"])).stdout).toMatch(
    /^codex +1 +drive +codex\n.*^pi +3 +handoff +pi \(not on PATH\)$/ms,
  );
});

test("drive prints the answer without escapes, and the exact text in JSON", async () => {
  const box = project();
  installCodex(box, ANSWERING.replace(ANSWER, String.raw`\\u001b[2J${ANSWER}`));
  expect(await box.run(DRIVE, "Why?")).toMatchObject({
    code: 0,
    stdout: `${ANSWER}\n`,
    stderr: `To go on: cd ${box.project} && codex resume ${SESSION}\n`,
  });
  expect((await box.run([...DRIVE, "--json"], "Why?")).json()).toMatchObject({ ok: true, text: `\x1b[2J${ANSWER}` });
  const failure = {
    ok: false,
    host: "codex",
    error_kind: "empty-prompt",
    reason: "empty-prompt",
    error: "the prompt is empty",
  };
  expect((await box.run([...DRIVE, "--json"], "")).json()).toEqual(failure);
});

test("an inbox item is written, listed, read and forgotten", async () => {
  const box = project();
  const written = await box.run(
    ["inbox", "write", "--role", "dev", "--task", "two\nlines\x1b[2J", "--body-file", "-"],
    "Do it.\n",
  );
  const { id } = written.json<{ id: string }>();
  expect((await box.run(["inbox", "list"])).stdout).toMatch(new RegExp(`\n${id} +dev +two lines\n$`));
  expect((await box.run(["inbox", "read", id])).stdout).toBe("Do it.\n");
  expect((await box.run(["inbox", "prune", "--older-than", "1d", "--json"])).json()).toEqual({ pruned: 0 });
  expect((await box.run(["inbox", "forget", id])).code).toBe(0);
  expect((await box.run(["inbox", "list", "--json"])).json()).toEqual([]);
});

test.each(["SIGINT", "SIGTERM", "SIGHUP"] as const)(
  "%s ends the host, and the launch lands in the inbox",
  async (signal) => {
    const box = project();
    installCodex(box, STUBBORN);
    const child = box.start(["launch", "--host", "codex", ...ASK, "--json"]);
    const ran = finish(child, INPUTS);
    await untilStubbornRuns(box);
    child.kill(signal);
    const { reason, handoff = "" } = (await ran).json<Launch>();
    expect([(await ran).code, reason, box.read(handoff)]).toEqual([
      1,
      "aborted",
      expect.stringContaining("About Grüße."),
    ]);
    await expectStubbornGone(box);
  },
);

test("fifty launches at once each leave a log and an inbox item", async () => {
  const box = project();
  const launches = Array.from({ length: 50 }, () => box.run(["launch", "--host", "cursor", ...ASK, "--json"], INPUTS));
  const ids = (await Promise.all(launches))
    .map((ran) => ran.json<Launch>().id)
    .sort()
    .reverse();
  expect((await box.run(["inbox", "list", "--json"])).json()).toMatchObject(ids.map((id) => ({ id })));
  expect((await box.run(["log", "list", "--json"])).json()).toMatchObject(
    ids.map((id) => ({ id, last: "inbox.handoff" })),
  );
});

test("launches that are killed while they write leave only whole records", async () => {
  const box = project();
  const topic = "x".repeat(2_000_000);
  await box.run(["launch", "--host", "cursor", ...ASK], JSON.stringify({ topic }));
  for (let changes = 1; changes <= 24; changes += 2) {
    const child = box.start(["launch", "--host", "cursor", ...ASK]);
    let left = changes;
    const watchers = ["log", "inbox"].map((folder) =>
      watch(`${box.state}/${folder}`, () => --left || child.kill("SIGKILL")),
    );
    await finish(child, JSON.stringify({ topic }));
    for (const watcher of watchers) watcher.close();
  }
  const [logs, inbox] = [(await listLogs(box.options))._unsafeUnwrap(), (await listInbox(box.options))._unsafeUnwrap()];
  expect([logs.diagnostics, inbox.diagnostics]).toEqual([[], []]);
  expect(inbox.items.length).toBeLessThan(13);
  for (const { id } of logs.items) expect((await readLog(id, box.options))._unsafeUnwrap().damaged_lines).toEqual([]);
  for (const { path } of inbox.items) expect(box.read(path).endsWith("THE SKILL'S BODY\n")).toBe(true);
});
