import { printable } from "../text/printable";
import type { Author } from "../transcript/summary";
import { foldCase, indexBeforeFolding } from "./letter-case";

/**
 * A place where a session matched.
 * @public
 */
export interface Match {
  /** The phrase or the edited path, with some text around it. Masked, and without escapes. */
  readonly text: string;
  /** Who wrote the message; or `tool` for a tool's input, output or edited path; or `title`. */
  readonly author: Author | "tool" | "title";
  readonly at: string | null;
  /** Where in `text` the phrases start and end, in order and without overlaps. */
  readonly spans: readonly (readonly [start: number, end: number])[];
}

const CHARS_BEFORE = 60;
const CHARS_AFTER = 140;

/** The part of a text around a place in its folded form. */
export function excerpt(text: string, foldedIndex: number, foldedLength: number): string {
  const index = indexBeforeFolding(text, foldedIndex);
  const start = Math.max(0, index - CHARS_BEFORE);
  const end = Math.min(text.length, index + foldedLength + CHARS_AFTER);
  // A cut may leave half a character at either end.
  const part = printable(text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, ""));
  return `${start > 0 ? "…" : ""}${part.trim()}${end < text.length ? "…" : ""}`;
}

/** Where a short text holds any of the phrases, which are in folded case. */
export function spansIn(text: string, phrases: readonly string[]): Match["spans"] {
  const folded = foldCase(text);
  const found: [number, number][] = [];
  for (const phrase of phrases) {
    for (let at = folded.indexOf(phrase); at >= 0; at = folded.indexOf(phrase, at + phrase.length)) {
      found.push([indexBeforeFolding(text, at), indexBeforeFolding(text, at + phrase.length)]);
    }
  }
  const spans: [number, number][] = [];
  for (const span of found.sort(([a], [b]) => a - b)) {
    const last = spans.at(-1);
    if (last && span[0] <= last[1]) last[1] = Math.max(last[1], span[1]);
    else if (span[0] < span[1]) spans.push(span);
  }
  return spans;
}
