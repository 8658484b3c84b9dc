import type { Rule, Span } from "./rule";

interface Cue {
  readonly word: string;
  readonly rule: Rule;
}

const CHUNK = 16384;
// Each step looks at four places, and reads six bytes.
const STEP = 4;
const OVERLAP = 8;
const SLOT_BITS = 15;
const CASE_BLIND = 0xdf;
const THREE_CASE_BLIND = 0xdfdfdf;
// A secret that starts this near the end of another may reach past it: `KEY=-----BEGIN PRIVATE KEY-----`.
const REACH = 64;

/**
 * Finds the cues of all rules in one pass, by looking up every three bytes in a table. A pattern with the same words
 * as alternatives is several times slower, and slows with each word.
 */
export class Scanner {
  private readonly bytes = Buffer.alloc(CHUNK + OVERLAP);
  private readonly view = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
  /** For each slot, its place in `groups`; the first group is empty. */
  private readonly slots = new Uint8Array(2 ** SLOT_BITS);
  private readonly groups: Cue[][] = [[]];

  constructor(rules: readonly Rule[]) {
    for (const rule of rules) {
      for (const word of rule.cues) {
        const slot = slotOf(word.charCodeAt(0) | (word.charCodeAt(1) << 8) | (word.charCodeAt(2) << 16));
        this.slots[slot] ||= this.groups.push([]) - 1;
        this.groups[this.slots[slot] ?? 0]?.push({ word, rule });
      }
    }
  }

  /** The secrets of a text, in order and apart. */
  secretsIn(text: string): Span[] {
    const found: Span[] = [];
    for (let base = 0; base < text.length; base += CHUNK) {
      // Latin-1 keeps each character's low byte, so places agree; `tryRules` checks the real characters.
      const length = Math.min(CHUNK, this.bytes.write(text.slice(base, base + CHUNK + OVERLAP), "latin1"));
      for (let at = this.nextHit(0, length); at < length; at = this.nextHit(at + STEP, length)) {
        for (let place = at; place < at + STEP; place++) {
          const group = this.slots[slotOf(this.view.getInt32(place, true))];
          if (group) tryRules(this.groups[group] ?? [], text, base + place, found);
        }
      }
    }
    return found.length > 1 ? merge(found) : found;
  }

  private nextHit(from: number, length: number): number {
    const { view, slots } = this;
    for (let at = from; at < length; at += STEP) {
      const first = view.getInt32(at, true);
      const third = view.getInt32(at + 2, true);
      if (slots[slotOf(first)] || slots[slotOf(first >> 8)] || slots[slotOf(third)] || slots[slotOf(third >> 8)]) {
        return at;
      }
    }
    return length;
  }
}

/** A multiplicative hash of the three low bytes. */
function slotOf(bytes: number): number {
  return Math.imul(bytes & THREE_CASE_BLIND, 0x9e3779b1 | 0) >>> (32 - SLOT_BITS);
}

function tryRules(cues: readonly Cue[], text: string, at: number, found: Span[]): void {
  const last = found.at(-1);
  if (last && at >= last.start && at < last.end - REACH) return;
  for (const { word, rule } of cues) {
    const span = standsAt(word, text, at) ? rule.find(text, at) : null;
    if (span) found.push(span);
  }
}

function standsAt(word: string, text: string, at: number): boolean {
  if (at + word.length > text.length) return false;
  for (let index = 0; index < word.length; index++) {
    if ((text.charCodeAt(at + index) ^ word.charCodeAt(index)) & CASE_BLIND) return false;
  }
  return true;
}

function merge(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || span.start > last.end) merged.push(span);
    else if (span.end > last.end) merged[merged.length - 1] = { start: last.start, end: span.end };
  }
  return merged;
}
