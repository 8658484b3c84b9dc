import { LONG_LINE_BYTES, MAX_SEARCH_BYTES } from "../system/limits";
import type { Line } from "./log";

/** How far a search may go. A long line counts for little, so that one pasted image hides nothing. */
export class Budget {
  private counted = 0;
  private passed = 0;

  constructor(private readonly bytes: number) {}

  get isSpent(): boolean {
    return this.counted > this.bytes || this.passed > MAX_SEARCH_BYTES;
  }

  /** What has been counted so far. */
  get spent(): number {
    return this.counted;
  }

  /** Counts a line, or so many bytes of short lines. */
  spend(cost: Line | number): void {
    this.passed += typeof cost === "number" ? cost : cost.size;
    this.counted += typeof cost === "number" ? cost : Math.min(cost.size, LONG_LINE_BYTES);
  }
}
