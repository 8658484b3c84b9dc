/**
 * One parsed line of a transcript. Any field may be missing or of any type.
 * @public
 */
export type Entry = Readonly<Record<string, unknown>>;

/** Stands for a line that is JSON but no object, and for any value that is missing. */
export const NOTHING: Entry = {};

/** Stands for a line that is not JSON, so that a decoder knows that its chain has a gap. */
export const MALFORMED: Entry = {};

/** Stands for a line that is past the limit, and was not read. */
export const OVERSIZED: Entry = {};

export function asObject(value: unknown): Entry {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Entry) : NOTHING;
}

/** A string that is not empty, else `null`. */
export function asText(value: unknown): string | null {
  return typeof value === "string" && value !== "" ? value : null;
}

export function asObjects(value: unknown): Entry[] {
  return Array.isArray(value) ? value.map(asObject) : [];
}

/** A whole number from zero up, else 0. */
export function asCount(value: unknown): number {
  return typeof value === "number" && Number.isSafeInteger(value) && value > 0 ? value : 0;
}

export function parseEntry(text: string | null): Entry {
  try {
    return text ? asObject(JSON.parse(text)) : NOTHING;
  } catch {
    return MALFORMED;
  }
}

/** The lines of a small JSON Lines file that was read whole. */
export function parseEntries(text: string | null): Entry[] {
  return (text ?? "").split("\n").map(parseEntry);
}

/** Message content, which every harness writes as a string or as blocks, as blocks. */
export function blocksOf(content: unknown): Entry[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : asObjects(content);
}

/** The text of message content, without the blocks that match `injected`. */
export function textOf(content: unknown, injected?: RegExp): string {
  const texts = blocksOf(content).map((block) => asText(block.text));
  return texts.filter((text) => text !== null && !injected?.test(text)).join("\n");
}

/** What stands between `<tag>` and `</tag>`. */
export function between(text: string, tag: string): string | null {
  const start = text.indexOf(`<${tag}>`);
  const end = start < 0 ? -1 : text.indexOf(`</${tag}>`, start);
  return end < 0 ? null : text.slice(start + tag.length + 2, end).trim();
}

/** The first value that `pick` finds among the entries. */
export function firstOf<Value>(entries: Iterable<Entry>, pick: (entry: Entry) => Value | null): Value | null {
  for (const entry of entries) {
    const value = pick(entry);
    if (value !== null) return value;
  }
  return null;
}

/** Matches a line in which `pattern` comes before any nested value, so that no message's text can pose as it. */
export function atTopLevel(pattern: string): RegExp {
  return new RegExp(String.raw`^\{\s*(?:"\w+":\s*(?:"[^"\\]*"|\w+),\s*)*(?:${pattern})`);
}

const LATEST_DATE_MS = 8.64e15;

/** A timestamp as written, in milliseconds; `null` if it is none. */
export function toMs(at: unknown): number | null {
  const ms = typeof at === "string" ? Date.parse(at) : typeof at === "number" ? Math.trunc(at) : Number.NaN;
  return Math.abs(ms) <= LATEST_DATE_MS ? ms : null;
}

const ISO_TIME = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;

/** A timestamp as written, in ISO form; `null` if it is none. */
export function toIso(at: unknown): string | null {
  // Nearly all are written so, and a `Date` for each would be a twentieth of a whole read.
  if (typeof at === "string" && ISO_TIME.test(at)) return at;
  const ms = toMs(at);
  return ms === null ? null : new Date(ms).toISOString();
}
