import measure from "fast-string-truncated-width";

/** The terminal cells that a text takes. */
export function size(text: string): number {
  return measure(text.normalize()).width;
}

/** The longest start of a text that fits in so many cells, cut between graphemes. */
export function fit(text: string, cells: number): string {
  if (/^[ -~]*$/.test(text)) return text.slice(0, Math.max(0, cells));
  let used = 0;
  for (const { segment, index } of graphemes().segment(text)) {
    used += size(segment);
    if (used > cells) return text.slice(0, index);
  }
  return text;
}

let segmenter: Intl.Segmenter | undefined;

// Making one loads Unicode tables, which takes longer than reading a session.
function graphemes(): Intl.Segmenter {
  segmenter ??= new Intl.Segmenter();
  return segmenter;
}
