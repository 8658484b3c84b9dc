import { foldCase, irregularLetters } from "./letter-case";

/** One way to write the next letters of a word: these bytes lead to the letter at `next`. */
export interface Spelling {
  /** Each with `CASE_BIT` set. */
  readonly bytes: readonly number[];
  readonly next: number;
}

/** For each letter of a word, the spellings that start there. A path through them is one way to write the word. */
export type Spellings = readonly (readonly Spelling[])[];

/** Setting it makes an ASCII capital small, hex digits included. Other bytes merge too, which loses no match. */
export const CASE_BIT = 0x20;

/** How an escape starts in JSON, in JSON inside a JSON string (Codex's arguments), and one level deeper. */
const ESCAPE_STARTS = ["\\u", "\\\\u", "\\\\\\\\u"];

/** Every way in which JSON can hold a text that, once its case is folded, contains `letters`. */
export function spellingsOf(letters: readonly string[]): Spellings {
  const spellings = letters.map(() => new Map<string, Spelling>());
  const texts = new Set([...letters, ...letters.map((letter) => letter.toLowerCase()), ...irregularLetters()]);
  for (const text of texts) {
    const folded = [...foldCase(text)];
    // A letter that folds to several can reach over either end of the word: ß holds an S.
    for (let start = 1 - folded.length; start < letters.length; start++) {
      if (!folded.every((letter, offset) => (letters[start + offset] ?? letter) === letter)) continue;
      const next = Math.min(letters.length, start + folded.length);
      for (const written of writtenForms(text)) {
        const bytes = Array.from(Buffer.from(written), (byte) => byte | CASE_BIT);
        spellings[Math.max(0, start)]?.set(`${next} ${bytes}`, { bytes, next });
      }
    }
  }
  return spellings.map((each) => [...each.values()]);
}

function writtenForms(text: string): string[] {
  const [first, ...rest] = text;
  if (first === undefined) return [""];
  const units = first.split("").map((unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"));
  const forms = [first, ...ESCAPE_STARTS.map((start) => start + units.join(start))];
  return forms.flatMap((form) => writtenForms(rest.join("")).map((others) => form + others));
}

/** The length in bytes of the shortest (`Math.min`) or the longest (`Math.max`) way to write the word. */
export function lengthOf(spellings: Spellings, choose: (...lengths: number[]) => number): number {
  const lengths: number[] = [];
  for (let letter = spellings.length - 1; letter >= 0; letter--) {
    lengths[letter] = choose(
      ...(spellings[letter] ?? []).map(({ bytes, next }) => bytes.length + (lengths[next] ?? 0)),
    );
  }
  return lengths[0] ?? 0;
}

/** Whether the word, from `letter` on, is written at `position`. */
export function isSpelledAt(spellings: Spellings, haystack: Uint8Array, position: number, letter = 0): boolean {
  const choices = spellings[letter];
  if (!choices) return true;
  return choices.some(
    ({ bytes, next }) =>
      bytes.every((byte, offset) => ((haystack[position + offset] ?? -1) | CASE_BIT) === byte) &&
      isSpelledAt(spellings, haystack, position + bytes.length, next),
  );
}
