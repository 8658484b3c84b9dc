/** The 64 bits that stand for an id. `idHigh` is 0 where there is none. */
export interface HashedId {
  readonly idLow: number;
  readonly idHigh: number;
}

export const NO_ID: HashedId = { idLow: 0, idHigh: 0 };

const FIRST_SLOTS = 2 ** 12;

/**
 * A set of request ids. It keeps a 64-bit hash of each, so a million take 16 MB where the strings would take 100, and
 * the chance that two of a million are taken for one is 1 in 30 million.
 */
export class SeenIds {
  /** Two numbers for each slot; the second is 0 in a free one. */
  private slots = new Int32Array(2 * FIRST_SLOTS);
  private size = 0;

  has({ idLow, idHigh }: HashedId): boolean {
    return this.slots[this.find(idLow, idHigh) + 1] !== 0;
  }

  /** Whether the id is new, as `NO_ID` always is. */
  add({ idLow, idHigh }: HashedId): boolean {
    if (idHigh === 0) return true;
    if (!this.put(idLow, idHigh)) return false;
    this.size += 1;
    if (this.size > this.slots.length * 0.375) this.grow();
    return true;
  }

  private put(low: number, high: number): boolean {
    const at = this.find(low, high);
    if (this.slots[at + 1] !== 0) return false;
    this.slots[at] = low;
    this.slots[at + 1] = high;
    return true;
  }

  /** The slot that holds the hash, or the free one where it belongs. */
  private find(low: number, high: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    let at = (low << 1) & mask;
    while (slots[at + 1] !== 0 && (slots[at] !== low || slots[at + 1] !== high)) at = (at + 2) & mask;
    return at;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    for (let at = 0; at < old.length; at += 2) {
      const high = old[at + 1] ?? 0;
      if (high !== 0) this.put(old[at] ?? 0, high);
    }
  }
}

export function hashId(id: string): HashedId {
  let low = 0x243f6a88;
  let high = 0x13198a2e;
  for (let at = 0; at < id.length; at++) {
    const unit = id.charCodeAt(at);
    low = Math.imul(low ^ unit, 0x2c1b3c6d);
    low ^= low >>> 15;
    high = Math.imul(high ^ unit, 0x297a2d39);
    high ^= high >>> 13;
  }
  return { idLow: low, idHigh: high || 1 };
}
