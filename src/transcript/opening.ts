import { FOLLOWS, IGNORED, OPENS } from "../format/grammar";
import type { Body, Session } from "../format/reader";
import { Budget } from "../source/budget";
import type { Entry } from "../source/json";
import { eachLine } from "../source/log";
import { isBookkeeping } from "../source/transcript-file";
import { DETAIL_BYTES, MAX_LINE_BYTES } from "../system/limits";
import { type CallScope, STOP } from "../system/scope";

// Whether a command starts a turn shows within so many lines of it.
const LINES_OF_A_PROMPT = 4;

/**
 * Visits the texts in the first MiB that may be the session's task, until `visit` gives `STOP`. They are what a person
 * gave, taken back or not, or in a subagent what any prompt did.
 */
export async function eachOpeningPrompt(
  { facts }: Session,
  body: Body,
  scope: CallScope,
  visit: (text: string) => unknown,
): Promise<void> {
  const { log, grammar } = (body.isBackwardOnly && body.own) || body;
  const budget = new Budget(DETAIL_BYTES);
  let opened: Entry[] = [];
  await eachLine(log.forward(0), scope, (line) => {
    if (budget.isSpent || line.size > MAX_LINE_BYTES) return STOP;
    budget.spend(line);
    const place = isBookkeeping(line, grammar.bookkeeping) ? IGNORED : grammar.place(line);
    if (place === IGNORED) return undefined;
    // As few lines as say something, because the rest of a step can be a hundred times as long.
    const joins = place === FOLLOWS && opened.length > 0;
    const entries = joins ? [...opened, line.entry] : [line.entry];
    const events = grammar.decode(entries);
    const isSilent = !events.some(({ kind }) => kind === "message" || kind === "task");
    opened = (joins || place === OPENS) && isSilent && entries.length < LINES_OF_A_PROMPT ? entries : [];
    for (const event of events) {
      const isPrompt =
        event.kind === "message" && (event.author === "person" || (event.author === "agent" && facts.isSubagent));
      if ((isPrompt || event.kind === "task") && event.text.trim() && visit(event.text) === STOP) return STOP;
    }
    return undefined;
  });
}
