import { mask, maskPrintable } from "./mask";
import { isPlain, printable } from "./printable";
import { wellFormed } from "./unicode";

// What gives a secret away can come after it: the `@` of a URL, the pipe after an `echo`.
const MARGIN = 256;
const LONGEST_WORD = 4096;

/** All of a text, as well-formed Unicode. */
export function wholeText(text: string, masksSecrets: boolean): string {
  if (!masksSecrets) return wellFormed(text);
  return isPlain(text) ? maskPrintable(text) : wellFormed(mask(text));
}

/**
 * The start of a text, in at most `chars` characters, without escapes, control or bidi characters. Secrets are masked
 * first, so that no cut leaves half of one.
 */
export function preview(text: string, chars: number, masksSecrets: boolean): string {
  // Only what can be shown is scanned. Cleaning shortens text, so the window grows until it reaches past the cut.
  for (let window = chars + 2 * MARGIN; ; window *= 2) {
    const end = wordEnd(text, window);
    const visible = printable(text.slice(0, end)).trimStart();
    const shown = masksSecrets ? maskPrintable(visible) : visible;
    if (end >= text.length) return cut(shown.trimEnd(), chars);
    if (shown.trimEnd().length > chars + MARGIN) return cut(shown, chars);
  }
}

function wordEnd(text: string, at: number): number {
  if (at >= text.length) return at;
  const space = text.slice(at, at + LONGEST_WORD).indexOf(" ");
  return at + (space < 0 ? LONGEST_WORD : space);
}

function cut(text: string, chars: number): string {
  if (text.length <= chars) return text;
  return chars === 0 ? "" : `${text.slice(0, chars - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
