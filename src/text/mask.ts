import { hidesInLine, INVISIBLE, printable } from "./printable";
import { findSecrets } from "./secrets/find";
import { MASK, merge, type Span } from "./secrets/rule";

const MOST_PASSES = 4;

/**
 * Replaces keys, tokens, passwords and private keys with `[masked]`, and changes nothing else: a secret of several
 * lines keeps their number. Takes linear time.
 */
export function mask(text: string): string {
  return untilSettled(text, (rest) => (hidesInLine(rest) ? maskAmongEscapes(rest) : maskPlain(rest)));
}

/** As `mask`, for a text that is known to hold no escape or control character. */
export function maskPrintable(text: string): string {
  return untilSettled(text, maskPlain);
}

// A mask can bring a name next to a value, so a text that changed is read again.
function untilSettled(text: string, maskOnce: (text: string) => string): string {
  let masked = text;
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const next = maskOnce(masked);
    if (next === masked) break;
    masked = next;
  }
  return masked;
}

function maskPlain(text: string): string {
  return cover(text, findSecrets(text));
}

/** Secrets are sought in what a terminal would show, and inside each escape: a link's target is in one. */
function maskAmongEscapes(text: string): string {
  const shown = amongInvisible(text, findSecrets(printable(text)));
  // Taking an escape out can also join a token to the word before it.
  const spaced = findSecrets(text.replace(INVISIBLE, (found) => (found === "\r" ? found : " ".repeat(found.length))));
  const masked = cover(text, merge([...shown, ...spaced]));
  if (!masked.includes("\x1b]")) return masked;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these delimit the escape
  return masked.replace(/(?<=\x1b\])[^\x07\x1b\x9c\n]*/g, maskPlain);
}

/** Moves spans of a text's printable form to where they are in the text. */
function amongInvisible(text: string, spans: readonly Span[]): Span[] {
  const invisible = text.matchAll(INVISIBLE);
  let next: RegExpMatchArray | undefined;
  let skipped = 0;
  const placeOf = (visible: number): number => {
    next ??= invisible.next().value;
    while (next?.index !== undefined && next.index <= visible + skipped) {
      skipped += next[0].length;
      next = invisible.next().value;
    }
    return visible + skipped;
  };
  return spans.map(({ start, end }) => ({ start: placeOf(start), end: placeOf(end - 1) + 1 }));
}

/** The text with a mask on each line of each span. */
export function cover(text: string, spans: readonly Span[]): string {
  if (spans.length === 0) return text;
  const parts: string[] = [];
  let done = 0;
  for (const { start, end } of spans) {
    parts.push(text.slice(done, start), text.slice(start, end).replace(/\S[^\r\n]*/g, MASK));
    done = end;
  }
  return parts.join("") + text.slice(done);
}
