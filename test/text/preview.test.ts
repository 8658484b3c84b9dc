import { expect, it } from "vitest";
import { preview, wholeText } from "../../src/text/preview";
import { oneLine, printable, printableJson, wellFormedJson } from "../../src/text/printable";

const EVIL = "a\x1b[31mb\x1b]0;title\x07c\r\n\x9b2Jd\u202ee\x00\x1b";

it("removes whole escape sequences, controls and bidi overrides, and escapes them in JSON", () => {
  expect(oneLine(EVIL)).toBe("abc de");
  expect(printableJson(EVIL)).toMatch(/^[ -~]+$/);
  expect(JSON.parse(printableJson(EVIL))).toBe(EVIL);
});

it("replaces half an emoji, and keeps a whole one and a written-out one", () => {
  expect([printable("a\ud83d 😀"), oneLine("\ude00")]).toEqual(["a\ufffd 😀", "\ufffd"]);
  const json = wellFormedJson({ "\ud83d": ["\\ud83d", "\\\ude00", "😀"] });
  expect(JSON.parse(json)).toEqual({ "\ufffd": ["\\ud83d", "\\\ufffd", "😀"] });
});

it.each([true, false])("previews clean text when masking is %s", (masksSecrets) => {
  expect(preview(`\x1b[2J ${EVIL}\t\ud83d \x1b[0m`, 50, masksSecrets)).toBe("abc\nde\t\ufffd");
  expect(preview(`${"\x1b[0m ".repeat(5000)}late`, 50, masksSecrets)).toBe("late");
  expect([0, 1, 3, 4].map((chars) => preview("a😀b", chars, masksSecrets))).toEqual(["", "…", "a…", "a😀b"]);
});

it("masks before it cuts, unless told not to", () => {
  const text = "postgres://me:swordfish@db";
  expect([preview(text, 20, true), preview(text, 20, false)]).toEqual(["postgres://me:[mask…", "postgres://me:sword…"]);
});

it("gives a whole text well-formed, with its escapes and white space", () => {
  const text = ` \x1b[1m\ud83d\r\n${"x".repeat(1e5)} PWD=swordfish\n`;
  expect(wholeText(text, false)).toBe(text.replace("\ud83d", "\ufffd"));
  expect(wholeText(text, true)).toBe(text.replace("\ud83d", "\ufffd").replace("swordfish", "[masked]"));
});
