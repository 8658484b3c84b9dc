/** What stands in place of a secret. */
export const MASK = "[masked]";

/** The characters from `start` up to `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/**
 * One way in which a secret is written. A rule runs, and so has its patterns compiled, only where one of its cues
 * stands. Masking stays linear because a rule reads a bounded stretch before it says no. A pattern that is unbounded
 * ends in `x*`: V8 runs that without a stack, unlike `x{20,}` or a repeated group.
 */
export interface Rule {
  /** Words of three characters or more, found in any letter case. */
  readonly cues: readonly string[];
  /** The secret that the cue at `at` announces. */
  find(text: string, at: number): Span | null;
}

/** The match of a sticky pattern at `at`. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Where the match of a sticky pattern at `at` ends, or `null`. */
export function endAt(pattern: RegExp, text: string, at: number): number | null {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : null;
}

/** A rule whose sticky pattern matches at the cue. The secret is the group that ends the pattern, else the whole match. */
export function shape(cues: readonly string[], pattern: RegExp, isSecret?: (value: string) => boolean): Rule {
  return {
    cues,
    find(text: string, at: number): Span | null {
      const match = matchAt(pattern, text, at);
      if (!match) return null;
      const [whole, value = whole] = match;
      const end = at + whole.length;
      return !isSecret || isSecret(value) ? { start: end - value.length, end } : null;
    },
  };
}

/** The same characters as spans in order and apart. Sorts its argument. */
export function merge(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || span.start > last.end) merged.push(span);
    else if (span.end > last.end) merged[merged.length - 1] = { start: last.start, end: span.end };
  }
  return merged;
}
