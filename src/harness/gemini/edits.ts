// Gemini uses the same edits to take a turn back and to rearrange what the model is sent. The lines just before an
// edit tell which it is. New content for a prompt or a result is the second (prompts merged, outputs masked), and is
// ignored.
import type { Branch } from "../../format/grammar";
import { asObject, asObjects, asText, type Entry, toMs } from "../../source/json";
import { type Line, RevisedLine } from "../../source/log";
import { type Glance, glance } from "./lines";
import {
  isCancel,
  isNewSummaryReply,
  isPrompt,
  isSummaryReply,
  replyMeaning,
  snapshotIn,
  TAKEN_BACK,
} from "./messages";
import type { Rewinds } from "./rewinds";

// A compaction writes its snapshot as it makes the summary. Later snapshots only repeat that summary.
const SAME_WRITE_MS = 1000;

/** Takes lines newest first, and hands on what each edit means. */
export class Edits implements Branch {
  private edit: Edit | null = null;

  constructor(private readonly next: Rewinds) {}

  take(line: Line): void {
    const seen = glance(line);
    if (this.edit?.gather(line, seen)) return;
    const isRestated = this.edit?.hasNothingBefore === true;
    this.edit?.settle(this.next);
    this.edit = seen.kind === "edit" ? new Edit(line, isRestated) : null;
    if (!this.edit) this.next.take(line);
  }

  finish(): void {
    this.edit?.settle(this.next);
    this.edit = null;
    this.next.finish();
  }
}

/** A `$rewindTo`, a `$patch` that removes messages or a `$set.messages`, with the lines before it that it is about. */
class Edit {
  private readonly rewindTo: string | null;
  private readonly snapshot: Entry[] | null;
  /** Those that a snapshot keeps, or that the others remove. */
  private readonly ids: ReadonlySet<unknown>;
  /** Only `/rewind` follows its `$rewindTo` with another edit. */
  private readonly isAskedFor: boolean;
  /** These three are newest first. The notices are those after the newest message. */
  private readonly lines: Line[] = [];
  private readonly messages: Line[] = [];
  private readonly notices: Line[] = [];
  private removesNewest = false;

  constructor(
    private readonly line: Line,
    isRestated: boolean,
  ) {
    const { $rewindTo, $patch } = line.entry;
    this.rewindTo = asText($rewindTo);
    this.snapshot = snapshotIn(line.entry);
    this.ids = new Set(this.snapshot?.map(({ id }) => id) ?? [this.rewindTo ?? asObject($patch).removeIds].flat());
    this.isAskedFor = isRestated && this.rewindTo !== null;
  }

  get hasNothingBefore(): boolean {
    return this.messages.length === 0 && this.notices.length === 0;
  }

  /** Takes the next older line, unless it is past the run of messages that are all removed, or all may be copies. */
  gather(line: Line, { kind, id }: Glance): boolean {
    if (kind === "edit" || kind === "restart") return false;
    const isNewest = this.messages.length === 0;
    if (kind === "notice" && isNewest) this.notices.push(line);
    if (kind !== "notice" && kind !== "other") {
      const isRemoved = this.ids.has(id) !== (this.snapshot !== null);
      if (isNewest) this.removesNewest = isRemoved;
      else if (this.rewindTo || isRemoved !== this.removesNewest) return false;
      if (!isNewest && !isRemoved && kind === "reply") return false;
      this.messages.push(line);
    }
    this.lines.push(line);
    return true;
  }

  settle(next: Rewinds): void {
    const copies = this.copies();
    const summaryReply = this.summaryReply();
    const compaction = summaryReply && new RevisedLine(this.line, summaryReply);
    if (this.snapshot) {
      const lines = (messages: readonly Entry[]): Line[] => [new RevisedLine(this.line, { $set: { messages } })];
      next.takeCopies({ messages: this.snapshot, compaction, lines });
    } else if (copies.length > 0) {
      next.takeCopies({
        messages: copies.map(({ entry }) => entry),
        compaction: copies.find(({ entry }) => isNewSummaryReply(entry)),
        lines: (messages) => copies.slice(0, messages.length).reverse(),
      });
    } else if (compaction) next.take(compaction);

    const [oldestCopy] = copies;
    let staying: readonly Line[] = this.lines;
    if (oldestCopy) staying = this.linesBefore(oldestCopy);
    else if (!compaction) staying = this.takeBack(next);
    for (const line of staying) next.take(line);
  }

  /** The lines that stay. */
  private takeBack(next: Rewinds): readonly Line[] {
    const [newest] = this.messages;
    const isCancelled = !this.isAskedFor && this.notices.some(({ entry }) => isCancel(entry));
    const isRollback = isCancelled || (!this.isAskedFor && this.notices.length === 0);
    if (isRollback && this.removesNewest && newest && isPrompt(newest.entry)) {
      const ending = new RevisedLine(newest, { type: TAKEN_BACK, timestamp: newest.entry.timestamp });
      return this.lines.map((line) => (line === newest ? ending : line));
    }
    // Esc also drops the turn's replies from what the model is sent, but they were said, and their tools ran.
    if (isCancelled && this.notices[0] && isCancel(this.notices[0].entry)) return this.lines;
    if (this.rewindTo) next.rewindTo(this.rewindTo);
    const oldest = this.messages.at(-1);
    return !this.rewindTo && this.removesNewest && oldest ? this.linesBefore(oldest) : this.lines;
  }

  /** Earlier messages that were written again under new ids, just before the edit. Oldest first. */
  private copies(): Line[] {
    if (this.removesNewest || this.rewindTo) return [];
    const synthetic = this.messages.filter((line) => glance(line).kind === "synthetic");
    const hasCopy = synthetic.some(({ entry }) => isSummaryReply(entry) || replyMeaning(entry) === "reply");
    return hasCopy ? this.messages.toReversed() : [];
  }

  /** Of a compaction that is all in this line: a snapshot, or the patch with which a subagent reuses its ids. */
  private summaryReply(): Entry | undefined {
    const { $set, $patch } = this.line.entry;
    if (!this.snapshot) {
      const content = asObjects(asObject($patch).updates).find(isNewSummaryReply)?.content;
      return content ? { type: "gemini", content } : undefined;
    }
    const reply = this.snapshot.find(isNewSummaryReply);
    const [writtenMs, madeMs] = [toMs(asObject($set).lastUpdated), toMs(reply?.timestamp)];
    return writtenMs !== null && madeMs !== null && writtenMs - madeMs > SAME_WRITE_MS ? undefined : reply;
  }

  private linesBefore({ start }: Line): Line[] {
    return this.lines.filter((line) => line.start < start);
  }
}
