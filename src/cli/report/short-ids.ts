import type { Child } from "../../index";
import { oneLine } from "../../text/printable";

type Named = Pick<Child, "gardenId" | "nativeId"> & Partial<Pick<Child, "parent">>;

const RANDOM_CHARS = 8;
const RANDOM_START = /^(?:[\da-f]{8}-[\da-f]{4}-|[\da-f]+$|ses_)/;
const LONGEST = 64;
// The start of an id must also tell it from sessions that are not on the screen. These begin with their time, so they
// are kept to the millisecond (a version 7 UUID, `ses_`, a count of milliseconds), or with a word that all share.
const TELLING_START = /^(?:[\da-f]{8}-[\da-f]{4}(?=-7)|ses_[\da-f]{9}|\d{13}|[a-z]*[g-z][a-z]*[_-].{6})/;

/** For each row, a short selector that no other session `among` those known answers to. */
export function shortIds(rows: readonly Named[], among: readonly Named[], hasWholeGardenIds: boolean): string[] {
  const needed = distinguishingLengths(among.map(({ nativeId }) => nativeId?.toLowerCase() ?? ""));
  const suffixes = distinguishingLengths(among.map(({ gardenId }) => gardenId?.slice(-6) ?? ""));
  return rows.map(({ gardenId, nativeId, parent }) => {
    if (gardenId) {
      const suffix = gardenId.slice(-6);
      return hasWholeGardenIds || (suffixes.get(suffix) ?? 0) > suffix.length ? gardenId : suffix;
    }
    const id = nativeId ?? "";
    // A subagent can be named for its role or its number, as those of other sessions are.
    if (parent?.evidence === "subagent" && !RANDOM_START.test(id)) return oneLine(id);
    const length = Math.max(RANDOM_CHARS, TELLING_START.exec(id)?.[0].length ?? 0, needed.get(id.toLowerCase()) ?? 0);
    return oneLine(id.slice(0, Math.min(length, LONGEST)));
  });
}

/** How much of each text no other starts with; more than it has, if there is no such part. */
function distinguishingLengths(texts: readonly string[]): Map<string, number> {
  const sorted = texts.toSorted();
  const lengths = new Map<string, number>();
  for (const [at, text] of sorted.entries()) {
    const shared = Math.max(sharedLength(text, sorted[at - 1] ?? ""), sharedLength(text, sorted[at + 1] ?? ""));
    lengths.set(text, shared + 1);
  }
  return lengths;
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
