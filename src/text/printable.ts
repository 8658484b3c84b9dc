// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are what this file removes
import { wellFormed } from "./unicode";

const CONTROL_OR_BIDI = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;
const SAME_OR_SURROGATE = /* @__PURE__ */ new RegExp(`${CONTROL_OR_BIDI.source.slice(0, -1)}\\ud800-\\udfff]`);
const SAME_BUT_CRLF = /* @__PURE__ */ new RegExp(`${CONTROL_OR_BIDI.source}(?<!\\r(?=\\n))`);
// Whole sequences go, or `ESC[31m` would leave `[31m` behind. A string sequence stops at the next
// introducer, which keeps the match linear.
const ESCAPE =
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x90-\x9f\n]*(?:\x07|\x1b\\|\x9c)|\x1b[ -/]*[0-~]/;
// `JSON.stringify` writes half a surrogate pair, and nothing else, as `\udXXX`; `\\` is matched to be stepped over.
const ESCAPED_HALF = /\\\\|\\ud[89a-f][\da-f]{2}/g;

/** Each terminal escape, control character and bidi override. */
export const INVISIBLE: RegExp = /* @__PURE__ */ new RegExp(`${ESCAPE.source}|${CONTROL_OR_BIDI.source}`, "g");

/** Whether a text is printable and well-formed as it stands. Nearly all are, which this shows in one pass. */
export function isPlain(text: string): boolean {
  return !SAME_OR_SURROGATE.test(text);
}

/** Whether `printable` would take out more than the CR of a line's end, and so might join the halves of a word. */
export function hidesInLine(text: string): boolean {
  return SAME_BUT_CRLF.test(text);
}

/** The text, well-formed, without terminal escapes, control characters and bidi overrides. Newlines and tabs stay. */
export function printable(text: string): string {
  return isPlain(text) ? text : wellFormed(text.replace(INVISIBLE, ""));
}

/**
 * Makes any field safe to print: one line, without terminal escapes, control characters or bidi overrides.
 * @public
 */
export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, " ").trim();
}

/** JSON that is safe in a terminal: `JSON.stringify` leaves C1 controls and bidi overrides raw. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value).replace(
    CONTROL_OR_BIDI,
    (raw) => `\\u${raw.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** As `printableJson`, with U+FFFD for half a surrogate pair in any key or string. */
export function wellFormedJson(value: unknown): string {
  const json = printableJson(value);
  return json.includes("\\ud") ? json.replace(ESCAPED_HALF, (found) => (found === "\\\\" ? found : "\ufffd")) : json;
}
