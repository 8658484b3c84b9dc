import { mask } from "./mask";
import { printable } from "./printable";
import { wellFormed } from "./unicode";

// Longer than any secret that needs its end to be recognised.
const MARGIN = 2048;

/** All of a text, as well-formed Unicode. */
export function wholeText(text: string, masksSecrets: boolean): string {
  return wellFormed(masksSecrets ? mask(text) : text);
}

/**
 * The start of a text, in at most `chars` characters, without escapes, control or bidi characters. Secrets are masked
 * first, so that no cut leaves half of one.
 */
export function preview(text: string, chars: number, masksSecrets: boolean): string {
  // Only what can be shown is scanned. Cleaning shortens text, so the window grows until it reaches past the cut.
  for (let window = chars + MARGIN + 1; ; window *= 2) {
    const visible = printable(text.slice(0, window)).trimStart();
    const shown = masksSecrets ? mask(visible) : visible;
    if (window >= text.length) return cut(shown.trimEnd(), chars);
    if (shown.trimEnd().length > chars + MARGIN / 2) return cut(shown, chars);
  }
}

function cut(text: string, chars: number): string {
  if (text.length <= chars) return text;
  return chars === 0 ? "" : `${text.slice(0, chars - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
