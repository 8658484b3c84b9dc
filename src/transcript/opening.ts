import { IGNORED } from "../format/grammar";
import type { Body, Session } from "../format/reader";
import { Budget } from "../source/budget";
import { eachLine } from "../source/log";
import { isBookkeeping } from "../source/transcript-file";
import { DETAIL_BYTES, MAX_LINE_BYTES } from "../system/limits";
import { type CallScope, STOP } from "../system/scope";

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
  await eachLine(log.forward(0), scope, (line) => {
    if (budget.isSpent || line.size > MAX_LINE_BYTES) return STOP;
    budget.spend(line);
    if (isBookkeeping(line, grammar.bookkeeping) || grammar.place(line) === IGNORED) return undefined;
    // A line alone, because the rest of its step can be a hundred times as long.
    for (const event of grammar.decode([line.entry])) {
      const isPrompt =
        event.kind === "message" && (event.author === "person" || (event.author === "agent" && facts.isSubagent));
      if ((isPrompt || event.kind === "task") && event.text.trim() && visit(event.text) === STOP) return STOP;
    }
    return undefined;
  });
}
