import type { Body, Session } from "../format/reader";
import { cutForward, Decoder } from "../format/steps";
import { FileLog } from "../source/file-log";
import { eachLine } from "../source/log";
import { MAX_SEARCH_BYTES } from "../system/limits";
import { type CallScope, STOP } from "../system/scope";
import { wholeText } from "../text/preview";
import { ItemFold } from "../transcript/items";
import { findRoute, RouteFollower } from "../transcript/route";
import { Findings } from "./findings";
import type { Match } from "./match";
import type { Question } from "./question";
import { maySpeak } from "./spoken";

/** Where a session holds all that is asked for; `null` if it does not. */
export async function searchSession(
  session: Session,
  body: Body,
  question: Question,
  scope: CallScope,
): Promise<Match[] | null> {
  const findings = new Findings(question);
  const title = question.terms.length > 0 && (await session.title?.(MAX_SEARCH_BYTES));
  if (title) findings.takeText(wholeText(title, question.maskSecrets), "title", null);
  for (const needle of body.log instanceof FileLog ? findings.mustBeSpoken : []) {
    if (!(await maySpeak(body, needle, scope))) return null;
  }
  await searchItems(session, body, findings, question, scope);
  return findings.matches;
}

/** Folds the current branch into the items that `readConversation` gives, for as long as they can add anything. */
async function searchItems(
  { path, facts }: Session,
  body: Body,
  findings: Findings,
  { maskSecrets }: Question,
  scope: CallScope,
): Promise<void> {
  const fold = new ItemFold(
    { position: 0, index: 0, isTurnOpen: false },
    { thinking: false, maskSecrets, cwd: facts.cwd },
  );
  /** The numbers of the items whose calls have not ended. */
  const running = new Set<number>();
  const cutter = cutForward(new Decoder(body.grammar, path, scope, "items"), (step) => {
    const firstNew = fold.nextIndex;
    const lowestChanged = fold.take({ ...step, events: step.events.map((event) => findings.trim(event)) });
    const changed = lowestChanged < firstNew ? [...running] : [];
    for (let index = firstNew; index < fold.nextIndex; index++) changed.push(index);
    for (const index of changed) {
      const item = fold.items[index - fold.firstIndex];
      if (item) findings.takeItem(item, index >= firstNew);
      if (item?.kind === "tool" && item.status === "running") running.add(index);
      else running.delete(index);
    }
    if (running.size === 0) fold.forgetBefore(fold.nextIndex);
  });
  const follower = new RouteFollower(await findRoute(body, -1, scope));
  await eachLine(body.log.forward(0), scope, (line) => {
    const current = follower.follow(line);
    if (current) cutter.take(current);
    return findings.isComplete ? STOP : undefined;
  });
  cutter.finish();
}
