import type { Branch } from "../../format/grammar";
import { asObject, asObjects, asText, blocksOf, textOf } from "../../source/json";
import { type Line, RevisedLine } from "../../source/log";
import { glance } from "./lines";
import { isNewSummaryReply } from "./messages";

/** Gives a reply the text that a later patch says it has. It takes lines newest first. */
export class Rewordings implements Branch {
  private readonly texts = new Map<unknown, string>();

  constructor(private readonly next: Required<Branch>) {}

  take(line: Line): void {
    for (const [id, text] of rewordingsIn(line)) if (!this.texts.has(id)) this.texts.set(id, text);
    const seen = this.texts.size > 0 ? glance(line) : null;
    const content = seen?.kind === "reply" ? this.texts.get(seen.id) : undefined;
    const isReworded = content !== undefined && content !== line.entry.content;
    this.next.take(isReworded ? new RevisedLine(line, { ...line.entry, content }) : line);
  }

  finish(): void {
    this.next.finish();
  }
}

/** The plain texts that a patch gives to messages, by id. One that masks outputs is not parsed: it holds them all. */
export function rewordingsIn(line: Line): [id: unknown, text: string][] {
  if (!line.head.includes('"$patch"') || line.bytes?.()?.includes('"functionResponse"')) return [];
  const updates = asObjects(asObject(line.entry.$patch).updates);
  // A subagent's compaction writes its summary over its first messages.
  if (updates.some(isNewSummaryReply)) return [];
  return updates.flatMap(({ id, content }): [unknown, string][] => {
    const isPlain = blocksOf(content).every(({ text, thought }) => asText(text) && !thought);
    const text = isPlain ? textOf(content) : "";
    return text ? [[id, text]] : [];
  });
}
