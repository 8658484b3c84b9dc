import measure from "fast-string-truncated-width";

// Each of these is a grapheme, whichever of them follows: Latin, Greek, Cyrillic, punctuation, kana, Han and Hangul.
const LONE_CHARACTERS =
  /^[ -~\xa0-\u02ff\u0386-\u0481\u2010-\u2027\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3]*$/;

/** The terminal cells that a text takes. */
export function size(text: string): number {
  return measure(text.normalize()).width;
}

/** The longest start of a text that fits in so many cells, cut between graphemes. */
export function fit(text: string, cells: number): string {
  if (cells <= 0) return "";
  if (LONE_CHARACTERS.test(text.slice(0, cells + 1))) return fitCharacters(text.slice(0, cells), cells);
  let used = 0;
  for (const { segment, index } of graphemes().segment(text)) {
    used += size(segment);
    if (used > cells) return text.slice(0, index);
  }
  return text;
}

// Each takes one cell or two.
function fitCharacters(text: string, cells: number): string {
  const excess = size(text) - cells;
  return excess > 0 ? fitCharacters(text.slice(0, -Math.ceil(excess / 2)), cells) : text;
}

let segmenter: Intl.Segmenter | undefined;

// Making one loads Unicode tables, which takes longer than reading a session.
function graphemes(): Intl.Segmenter {
  segmenter ??= new Intl.Segmenter();
  return segmenter;
}
