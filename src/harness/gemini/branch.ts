// Gemini's file is a log of operations, of which these change what came before.
import type { Branch } from "../../format/grammar";
import { asObject, asObjects, type Entry, textOf } from "../../source/json";
import { type Line, RevisedLine } from "../../source/log";

export function isSummary({ type, content }: Entry): boolean {
  return type === "user" && /^\s*<(?:state_snapshot|scratchpad)>/.test(textOf(content));
}

/** The messages that a line puts in the place of all others. */
export function snapshotIn({ $set }: Entry): Entry[] | null {
  const { messages } = asObject($set);
  return Array.isArray(messages) ? asObjects(messages) : null;
}

export function revises({ entry }: Line): boolean {
  return entry.$patch !== undefined || snapshotIn(entry) !== null;
}

/** Applies rewinds, patches and snapshots, newest first. What a compaction removes stays, and its copies go. */
export class Operations implements Branch {
  private readonly removed = new Set<unknown>();
  private readonly contents = new Map<unknown, unknown>();
  private rewindTo: unknown = null;
  private isReplaced = false;
  /** A removal, and the lines before it that are copies if a summary comes next. */
  private doubt: { readonly ids: readonly unknown[]; readonly lines: Line[] } | null = null;

  constructor(private readonly keep: (line: Line) => void) {}

  take(line: Line): void {
    const { entry } = line;
    if (this.isReplaced) return;
    if (this.doubt && isSummary(entry)) this.doubt = null;
    if (this.doubt && (entry.type === "user" || (entry.type === "gemini" && !entry.model))) {
      this.doubt.lines.push(line);
      return;
    }
    this.finish();
    if (entry.$patch) this.notePatch(asObject(entry.$patch));
    else if (entry.$rewindTo) this.rewindTo ??= entry.$rewindTo;
    else this.takeMessages(line);
  }

  finish(): void {
    const { ids = [], lines = [] } = this.doubt ?? {};
    this.doubt = null;
    for (const id of ids) this.removed.add(id);
    for (const line of lines) this.takeMessages(line);
  }

  private notePatch({ updates, removeIds }: Entry): void {
    if (Array.isArray(removeIds)) this.doubt = { ids: removeIds, lines: [] };
    for (const { id, content } of asObjects(updates)) if (!this.contents.has(id)) this.contents.set(id, content);
  }

  private takeMessages(line: Line): void {
    const snapshot = snapshotIn(line.entry);
    if (snapshot) {
      const summary = snapshot.find(isSummary);
      const messages = summary
        ? [summary]
        : snapshot
            .toReversed()
            .flatMap((message) => this.current(message) ?? [])
            .reverse();
      this.isReplaced = !summary;
      this.keep(new RevisedLine(line, { $set: { messages } }));
      return;
    }
    const entry = this.current(line.entry);
    if (entry) this.keep(entry === line.entry ? line : new RevisedLine(line, entry));
  }

  private current(message: Entry): Entry | null {
    const { id } = message;
    if (this.rewindTo !== null) {
      if (id !== this.rewindTo) return null;
      // A message is written again, whole, on each change.
      this.removed.add(id);
      this.rewindTo = null;
    }
    if (this.removed.has(id)) return null;
    const content = this.contents.get(id);
    return content === undefined ? message : { ...message, content };
  }
}
