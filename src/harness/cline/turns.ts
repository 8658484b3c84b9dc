// Cline records no end of a turn. A message shows one only beside its neighbours, so they are written in here.
import type { Outcome } from "../../format/events";
import { blocksOf, type Entry, textOf } from "../../source/json";
import { isFailure, kindOf, SUBMIT_TOOL } from "./messages";

export interface Compaction {
  /** How many messages came before it. */
  readonly after: number;
  readonly at: unknown;
}

/** The messages, and between them entries with a `mark` of `end` or `compaction`. */
export class Turns {
  readonly entries: Entry[] = [];
  isOpen = false;
  private lastAt: unknown;

  constructor(messages: readonly Entry[], compaction: Compaction | null) {
    for (const [index, message] of messages.entries()) {
      this.take(message, messages[index + 1]);
      if (compaction?.after === index + 1) this.entries.push({ mark: "compaction", ts: compaction.at });
    }
  }

  /** Ends the open turn, if there is one. */
  end(outcome: Outcome, error: string | null = null): void {
    if (this.isOpen) this.entries.push({ mark: "end", outcome, error, ts: this.lastAt });
    this.isOpen = false;
  }

  private take(message: Entry, next: Entry | undefined): void {
    const kind = kindOf(message);
    if (kind === "prompt") this.end("interrupted");
    this.entries.push(message);
    if (kind === "notice") return;
    this.lastAt = message.ts;
    this.isOpen ||= kind !== "results";
    const blocks = blocksOf(message.content);
    if (kind === "error") this.end("failed", textOf(message.content));
    else if (kind === "results" && blocks.some(isSubmission)) this.end("finished");
    else if (kind === "reply" && !blocks.some(({ type }) => type === "tool_use") && !goesOn(next)) this.end("finished");
  }
}

function isSubmission(result: Entry): boolean {
  return result.name === SUBMIT_TOOL && !isFailure(result);
}

function goesOn(next: Entry | undefined): boolean {
  const kind = next && kindOf(next);
  return kind === "reminder" || kind === "steer";
}
