import { CASE_BIT, isSpelledAt, lengthOf, type Spellings, spellingsOf } from "./spellings";

// A gram is a few neighbouring bytes, read as one number. Every way to write a word of n bytes holds n - 3 grams of
// four in a row, so looking up the gram at every (n - 3)th place of a file meets each occurrence.

const WORD_BYTES = 4;
const CASE_BITS = CASE_BIT * 0x01010101;
const TABLE_BITS = 17;
const GOLDEN_RATIO = 0x9e3779b1 | 0;
const INSIDE = 1;
const AT_START = 2;

/** A word to look for in the bytes of JSON, in any letter case and however it was escaped. */
export class Needle {
  /** Blocks that overlap by this many bytes lose no occurrence at their edges. */
  readonly overlap: number;
  /** How many bytes lie between two looks. */
  readonly stride: number;
  private readonly spellings: Spellings;
  private readonly gramBytes: number;
  /** The bits of a 32-bit word that are set before it is looked up: the case bits, and the bytes beyond a gram. */
  private readonly ignored: number;
  private readonly grams = new Uint8Array(2 ** TABLE_BITS);

  /** `letters` are code points in folded case, none of which JSON has a short escape for. */
  constructor(letters: readonly string[]) {
    this.spellings = spellingsOf(letters);
    this.overlap = lengthOf(this.spellings, Math.max) - 1;
    const shortest = lengthOf(this.spellings, Math.min);
    // For a short word, a longer stride gains more than the rarer gram would.
    this.gramBytes = shortest >= 7 ? WORD_BYTES : Math.min(3, shortest);
    this.ignored = this.gramBytes === WORD_BYTES ? CASE_BITS : CASE_BITS | (-1 << (8 * this.gramBytes));
    this.stride = shortest - this.gramBytes + 1;
    for (const [letter, choices] of this.spellings.entries()) {
      for (const { bytes, next } of choices) {
        for (const offset of bytes.keys()) {
          this.addGrams(bytes.slice(offset), next, letter === 0 && offset === 0 ? AT_START : INSIDE);
        }
      }
    }
  }

  occursIn(haystack: Uint8Array): boolean {
    return this.indexIn(haystack, 0) >= 0;
  }

  /** Where the word first starts in each line that holds it. */
  onceInEachLine(block: Buffer): number[] {
    const starts: number[] = [];
    for (let start = this.indexIn(block, 0); start >= 0; ) {
      starts.push(start);
      const lineEnd = block.indexOf(0x0a, start);
      start = lineEnd < 0 ? -1 : this.indexIn(block, lineEnd + 1);
    }
    return starts;
  }

  private indexIn(haystack: Uint8Array, from: number): number {
    const view = new DataView(haystack.buffer, haystack.byteOffset, haystack.length);
    const { grams } = this;
    // `| 0` keeps the arithmetic of the hot loop in 32 bits, which spares it a check for overflow at each step.
    const ignored = this.ignored | 0;
    const stride = this.stride | 0;
    const limit = (haystack.length - 3 * stride - WORD_BYTES) | 0;
    let first = (from + stride - 1) | 0;
    while (first < limit) {
      const second = (first + stride) | 0;
      const third = (second + stride) | 0;
      const fourth = (third + stride) | 0;
      const found =
        lookUp(view, first, grams, ignored) |
        lookUp(view, second, grams, ignored) |
        lookUp(view, third, grams, ignored) |
        lookUp(view, fourth, grams, ignored);
      const start = found === 0 ? -1 : this.startNear(haystack, view, first, fourth);
      if (start >= 0) return start;
      first = (fourth + stride) | 0;
    }
    for (let start = first - stride + 1; start < haystack.length; start++) {
      if (isSpelledAt(this.spellings, haystack, start)) return start;
    }
    return -1;
  }

  /** Where the word starts within a stride before one of the probes from `first` to `last`; -1 if nowhere. */
  private startNear(haystack: Uint8Array, view: DataView, first: number, last: number): number {
    const { grams, ignored, stride } = this;
    for (let probe = first; probe <= last; probe += stride) {
      for (let start = probe; start > probe - stride; start--) {
        const found = lookUp(view, start, grams, ignored);
        if (found === 0) break;
        if (found & AT_START && isSpelledAt(this.spellings, haystack, start)) return start;
      }
    }
    return -1;
  }

  private addGrams(bytes: readonly number[], letter: number, flag: number): void {
    if (bytes.length < this.gramBytes) {
      for (const more of this.spellings[letter] ?? []) this.addGrams(bytes.concat(more.bytes), more.next, flag);
      return;
    }
    const word = bytes.slice(0, WORD_BYTES).reduceRight((higher, byte) => (higher << 8) | byte, 0);
    const slot = slotOf(word | this.ignored);
    this.grams[slot] = (this.grams[slot] ?? 0) | flag;
  }
}

function lookUp(view: DataView, position: number, grams: Uint8Array, ignored: number): number {
  return grams[slotOf(view.getInt32(position, true) | ignored)] as number;
}

function slotOf(gram: number): number {
  return Math.imul(gram, GOLDEN_RATIO) >>> (32 - TABLE_BITS);
}
