import { merge, type Rule, type Span } from "./rule";

interface Cue {
  readonly word: string;
  /** Where the three characters that the table holds start in `word`. */
  readonly offset: number;
  readonly rule: Rule;
  /** Another cue in the same slot. */
  readonly next: Cue | undefined;
}

const CHUNK = 16384;
// Longer than any cue. One that two chunks share is found twice, which merging undoes.
const OVERLAP = 32;
// Each step looks at four places, and reads six bytes.
const STEP = 4;
const SLOT_BITS = 16;
const CASE_BLIND = 0xdf;
const THREE_CASE_BLIND = 0xdfdfdf;
const RAREST_FIRST = "zjq:/xkwvb_-yhg.fmupdclisnoarte ";
// A secret that starts this near the end of another may reach past it: `KEY=-----BEGIN PRIVATE KEY-----`.
const REACH = 64;

/**
 * Finds the cues of all rules in one pass, by looking up every three bytes in a table. A pattern with the same words
 * as alternatives is several times slower, and slows with each word.
 */
export class Scanner {
  private readonly bytes = Buffer.alloc(CHUNK + 2 * STEP);
  private readonly view = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
  /** For each slot, its place in `cues`, which has room for 255; 0 is none. */
  private readonly slots = new Uint8Array(2 ** SLOT_BITS);
  private readonly cues: (Cue | undefined)[] = [undefined];

  constructor(rules: readonly Rule[]) {
    const commonness = new Uint8Array(128);
    for (let rank = 0; rank < RAREST_FIRST.length; rank++) commonness[RAREST_FIRST.charCodeAt(rank)] = rank;
    for (const rule of rules) {
      for (const cue of rule.cues) {
        const word = cue.toLowerCase();
        const offset = rarestThree(word, commonness);
        const lowByte = (index: number): number => word.charCodeAt(offset + index) & 0xff;
        const slot = slotOf(lowByte(0) | (lowByte(1) << 8) | (lowByte(2) << 16));
        const place = this.slots[slot] || this.cues.length;
        this.slots[slot] = place;
        this.cues[place] = { word, offset, rule, next: this.cues[place] };
      }
    }
  }

  /** The secrets of a text, in order and apart. */
  secretsIn(text: string): Span[] {
    const found: Span[] = [];
    if (text.length <= CHUNK) this.scan(text, text, 0, found);
    else {
      for (let base = 0; base < text.length; base += CHUNK - OVERLAP) {
        this.scan(text.slice(base, base + CHUNK), text, base, found);
      }
    }
    return found.length > 1 ? merge(found) : found;
  }

  private scan(chunk: string, text: string, base: number, found: Span[]): void {
    // Latin-1 keeps each character's low byte, so places agree. The rules read the real characters.
    const length = this.bytes.write(chunk, "latin1");
    for (let hit = this.nextHit(0, length); hit < length; hit = this.nextHit(hit + 1, length)) {
      for (let cue = this.cues[this.slots[slotOf(this.view.getInt32(hit, true))] ?? 0]; cue; cue = cue.next) {
        const at = hit - cue.offset;
        if (this.holds(cue.word, at, length)) apply(cue.rule, text, base + at, found);
      }
    }
  }

  private nextHit(from: number, length: number): number {
    const { view, slots } = this;
    for (let at = from; at < length; at += STEP) {
      const first = view.getInt32(at, true);
      const third = view.getInt32(at + 2, true);
      if (slots[slotOf(first)]) return at;
      if (slots[slotOf(first >> 8)]) return at + 1;
      if (slots[slotOf(third)]) return at + 2;
      if (slots[slotOf(third >> 8)]) return at + 3;
    }
    return length;
  }

  private holds(word: string, at: number, length: number): boolean {
    if (at < 0 || at + word.length > length) return false;
    for (let index = 0; index < word.length; index++) {
      if ((this.view.getUint8(at + index) ^ word.charCodeAt(index)) & CASE_BLIND) return false;
    }
    return true;
  }
}

/** Where a word's rarest three characters start: `requirepass` is not sought by the `req` of every request. */
function rarestThree(word: string, commonness: Uint8Array): number {
  let best = 0;
  let least = Number.POSITIVE_INFINITY;
  for (let at = 0; at + 3 <= word.length; at++) {
    const sum =
      (commonness[word.charCodeAt(at)] ?? 0) +
      (commonness[word.charCodeAt(at + 1)] ?? 0) +
      (commonness[word.charCodeAt(at + 2)] ?? 0);
    if (sum < least) {
      best = at;
      least = sum;
    }
  }
  return best;
}

/** A hash of the three low bytes. Any odd factor is right; with this one, little in code and prose shares a cue's slot. */
function slotOf(bytes: number): number {
  return Math.imul(bytes & THREE_CASE_BLIND, 0x46a17d7f) >>> (32 - SLOT_BITS);
}

function apply(rule: Rule, text: string, at: number, found: Span[]): void {
  const last = found.length > 0 ? found[found.length - 1] : undefined;
  if (last && at >= last.start && at < last.end - REACH) return;
  const span = rule.find(text, at);
  if (span) found.push(span);
}
