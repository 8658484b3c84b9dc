const DOT_ABOVE = "\u0307";

/** Every range that holds a letter which is not just the capital or the small form of one other: ß, ς, ﬁ, the Kelvin sign. */
const IRREGULAR_RANGES: readonly (readonly [number, number])[] = [
  [0xb5, 0xb5],
  [0xdf, 0xdf],
  [0x130, 0x131],
  [0x149, 0x149],
  [0x17f, 0x17f],
  [0x1c5, 0x1cb],
  [0x1f0, 0x1f2],
  [0x345, 0x345],
  [0x390, 0x390],
  [0x3b0, 0x3b0],
  [0x3c2, 0x3c2],
  [0x3d0, 0x3d6],
  [0x3f0, 0x3f5],
  [0x587, 0x587],
  [0x1c80, 0x1c88],
  [0x1e96, 0x1e9e],
  [0x1f50, 0x1f56],
  [0x1f80, 0x1ffc],
  [0x2126, 0x212b],
  [0xfb00, 0xfb17],
];

/** A text in the one letter case in which texts are compared. The Turkish İ and ı both count as I. */
export function foldCase(text: string): string {
  // Capitals come last, because only small letters depend on their place in a word.
  return text.toLowerCase().toUpperCase().replaceAll(`I${DOT_ABOVE}`, "I");
}

/** The texts that `foldCase` turns into something of which they are neither the same nor the small form. */
export function irregularLetters(): string[] {
  const letters = IRREGULAR_RANGES.flatMap(([first, last]) =>
    Array.from({ length: last - first + 1 }, (_, offset) => String.fromCharCode(first + offset)),
  );
  const dotted = [..."iI", ...letters].filter((letter) => foldCase(letter).endsWith("I"));
  return [...letters, ...dotted.map((letter) => letter + DOT_ABOVE)];
}

/** The place in a text that `foldCase` moves to `foldedIndex`; the start of a letter that it spells as several. */
export function indexBeforeFolding(text: string, foldedIndex: number): number {
  let index = 0;
  let remaining = foldedIndex;
  for (let leap = Math.max(1, foldedIndex); leap >= 1 && index < text.length; ) {
    const end = Math.min(text.length, index + leap + (text[index + leap] === DOT_ABOVE ? 1 : 0));
    const { length } = foldCase(text.slice(index, end));
    if (length > remaining) leap >>= 1;
    else [index, remaining] = [end, remaining - length];
  }
  return index;
}
