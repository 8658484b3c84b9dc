// Each parser gets noise, and a real input that is cut, spliced or mistyped. FUZZ_RUNS sets the cases for each.
import fc from "fast-check";
import type { Result } from "neverthrow";
import { expect, test } from "vitest";
import { renderTemplate } from "../../src/handoff";
import { judge } from "../../src/handoff/drive/verdict";
import type { Driver } from "../../src/handoff/host/driver";
import { loadDriver } from "../../src/handoff/host/table";
import { decodeText } from "../../src/handoff/input/text";
import { parseInputs } from "../../src/handoff/prompt/inputs";
import { capBody, parseDescribed } from "../../src/handoff/skill/document";
import { formatInboxFile, parseInboxFile } from "../../src/handoff/state/inbox-format";
import { formatLogLine, parseLog } from "../../src/handoff/state/log-format";
import { Keyring } from "../../src/handoff/state/seal";
import { ENVELOPES, HOST_IDS, jsonLines } from "./support/envelopes";
import { SKILL, TEMPLATE } from "./support/stand-ins";

const DRIVERS = new Map(await Promise.all(HOST_IDS.map(async (host) => [host, await loadDriver(host)] as const)));

const numRuns = Number(process.env.FUZZ_RUNS ?? 300);
fc.configureGlobal({ numRuns, seed: Number(process.env.FUZZ_SEED ?? 1) });
const timeout = 60_000 + numRuns * 20;

const SYNTAX = [
  "---\n",
  "\n",
  "\r",
  "  ",
  "- ",
  ": ",
  "{{",
  "}}",
  "[",
  "{",
  '"',
  "&a ",
  "*a",
  "!!",
  "? ",
  "|",
  "\\",
  "```",
  "\0",
];
const anyText = fc.string({ unit: fc.oneof(fc.constantFrom(...SYNTAX), fc.string({ unit: "binary", maxLength: 3 })) });

function mangled(sample: string): fc.Arbitrary<string> {
  const bytes = Buffer.from(sample);
  const offset = fc.nat(bytes.length);
  return fc.oneof(
    anyText,
    fc.uint8Array().map((noise) => Buffer.from(noise).toString()),
    offset.map((end) => bytes.toString("utf8", 0, end)),
    fc
      .tuple(offset, anyText, fc.nat(12))
      .map(([at, text, gap]) => bytes.toString("utf8", 0, at) + text + bytes.toString("utf8", at + gap)),
  );
}

/** The value, with one field at any depth replaced by any JSON. */
function mistyped<Value>(sample: Value): fc.Arbitrary<Value> {
  const count = (value: unknown): number =>
    Object.values(typeof value === "object" ? (value ?? {}) : {}).reduce((sum: number, each) => sum + count(each), 1);
  return fc.tuple(fc.integer({ min: 2, max: count(sample) }), fc.jsonValue({ maxDepth: 2 })).map(([target, other]) => {
    let seen = 0;
    return JSON.parse(JSON.stringify(sample, (_, value) => (++seen === target ? other : value)));
  });
}

function expectPlain(result: Result<unknown, { reason: string; message: string }>): void {
  if (result.isErr())
    expect(result.error).toMatchObject({ reason: expect.any(String), message: expect.stringMatching(/\S/) });
  else expect(JSON.stringify(result.value)).toBeTypeOf("string");
}

test.each([" ", "\n", "{", "1", "\u200b"])("a long run of %j overflows no pattern", (unit) => {
  const run = unit.repeat(12_000_000);
  for (const text of [`${run}语`, `语{{${run}`, `---\ndescription: 语${run}\n---\n`, `{"语${run}`, `语$${run}`]) {
    expectPlain(renderTemplate(text));
    expectPlain(parseInboxFile(text, "f"));
    expect(capBody(parseDescribed(text).body).body.length).toBeLessThan(70_000);
    for (const host of HOST_IDS) {
      const driver = DRIVERS.get(host) as Driver;
      expect(driver.stdin(text).length).toBeGreaterThanOrEqual(text.length);
      expectPlain(judge(driver, { exit: 1, stdout: text, stderr: text }, true));
    }
  }
});

test("any bytes decode, or are named", { timeout }, () => {
  const marked = fc.tuple(fc.constantFrom([], [255, 254], [254, 255]), fc.uint8Array());
  fc.assert(
    fc.property(marked, fc.boolean(), ([mark, rest], cut) =>
      expectPlain(decodeText(Uint8Array.of(...mark, ...rest), "f", cut)),
    ),
  );
});

test("any template gives a result", { timeout }, () => {
  const header = { name: "n", intent: "i", skill_hint: "s", inputs: [{ name: "topic", required: true, shape: "s" }] };
  const sources = fc.oneof(
    mangled(TEMPLATE),
    mistyped(header).map((each) => `---\n${JSON.stringify(each)}\n---\n{{topic}}`),
  );
  fc.assert(fc.property(sources, (source) => expectPlain(renderTemplate(source, { topic: "t" }))));
});

test("any value is put in literally", { timeout }, () => {
  fc.assert(
    fc.property(anyText, (extra) => {
      expect(renderTemplate(TEMPLATE, { topic: "t", extra })._unsafeUnwrap().rendered).toBe(
        `About t.\nExtra: ${extra}\n`,
      );
    }),
  );
});

test("any inputs give a result", { timeout }, () => {
  const inputs = { topic: "t", extra: [1, { a: null }] };
  const texts = fc.oneof(
    mangled(JSON.stringify(inputs)),
    mistyped(inputs).map((each) => JSON.stringify(each)),
  );
  fc.assert(
    fc.property(texts, (json) => expectPlain(parseInputs(json).andThen((each) => renderTemplate(TEMPLATE, each)))),
  );
});

test("any skill file gives one-line fields and a body", { timeout }, () => {
  fc.assert(
    fc.property(mangled(SKILL), (source) => {
      const { name, description, body } = parseDescribed(source);
      expect(name + description).not.toMatch(/[\r\n]/);
      expect(capBody(body)).toEqual({ body, truncated: false });
    }),
  );
});

test.each(HOST_IDS)("any output of %s gives a turn with text, or a named failure", { timeout }, (host) => {
  const events: object[] = [...ENVELOPES[host].good];
  const outputs = fc.oneof(
    mangled(jsonLines(events)),
    mistyped(events).map(jsonLines),
    mistyped<object[]>(ENVELOPES[host].refused).map(jsonLines),
  );
  fc.assert(
    fc.property(outputs, fc.constantFrom(0, 0, 1), anyText, fc.boolean(), (stdout, exit, stderr, resumed) => {
      const verdict = judge(DRIVERS.get(host) as Driver, { stdout, exit, stderr }, resumed);
      expectPlain(verdict);
      if (verdict.isOk()) expect([exit, verdict.value.text]).toEqual([0, expect.stringMatching(/\S/)]);
    }),
  );
});

test("any text survives an inbox file", { timeout }, () => {
  fc.assert(
    fc.property(anyText, anyText, anyText, (role, task, body) => {
      const header = { role, task, session: null, created_at: "now" };
      expect(parseInboxFile(formatInboxFile("id", header, body), "f")._unsafeUnwrap()).toEqual({ ...header, body });
    }),
  );
});

test("any inbox file gives a result", { timeout }, () => {
  const header = { role: "r", task: "t", session: null, created_at: "now" };
  const file = (each: typeof header): string => formatInboxFile("id", each, "body");
  fc.assert(
    fc.property(fc.oneof(mangled(file(header)), mistyped(header).map(file)), (text) =>
      expectPlain(parseInboxFile(text, "f")),
    ),
  );
});

test.each(["plain", "encrypted"])("any %s log gives a result", { timeout }, async (form) => {
  const keyring = new Keyring("key");
  const entry = { ts: "now", kind: "host.turn", data: { text: "Grüße" } };
  const line = await formatLogLine("id", 1, entry, form === "plain" ? undefined : { keyring, salt: "s" });
  const texts = fc.oneof(mangled(line), mistyped([JSON.parse(line)]).map(jsonLines));
  await fc.assert(
    fc.asyncProperty(texts, async (text) => {
      const log = await parseLog("id", { text, path: "f" }, keyring);
      expectPlain(log);
      if (form === "encrypted" && log.isOk()) expect(log.value.entries).toEqual([entry]);
    }),
  );
});
