import { mask } from "./mask";
import { printable } from "./printable";

// Longer than any secret that needs its end to be recognised.
const MARGIN = 2048;

/** The start of a text, in at most `chars` characters. Secrets are masked first, so that no cut leaves half of one. */
export function preview(text: string, chars: number, masksSecrets: boolean): string {
  const trimmed = text.trim();
  if (!masksSecrets) return cut(trimmed, chars);
  // Only what can be shown is scanned. Masking shortens text, so the window grows until it reaches past the cut.
  for (let window = chars + MARGIN + 1; ; window *= 2) {
    const start = trimmed.slice(0, window);
    // An escape inside a key would hide it here, and be gone by the time it is printed.
    const visible = printable(start);
    const masked = mask(visible);
    if (window >= trimmed.length || masked.length > chars + MARGIN)
      return cut(masked === visible ? start : masked, chars);
  }
}

function cut(text: string, chars: number): string {
  if (text.length <= chars) return text;
  return chars === 0 ? "" : `${text.slice(0, chars - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
