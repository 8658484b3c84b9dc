import type { Event } from "../../format/events";
import { FOLLOWS, type Grammar, IGNORED } from "../../format/grammar";
import { asText, type Entry } from "../../source/json";
import { Edits } from "./edits";
import { HookFeedback } from "./hooks";
import { BOOKKEEPING, glance, place, placeOf } from "./lines";
import { snapshotIn } from "./messages";
import { Rewinds } from "./rewinds";
import { Rewordings, rewordingsIn } from "./rewordings";
import { type Setting, StepDecoder } from "./step";

/** Gemini's file is a log of messages, and of edits to the list of them. */
export function geminiGrammar(setting: Setting): Grammar {
  const decodeStep = (step: readonly Entry[]): Event[] => new StepDecoder(step, setting).decode();
  return {
    bookkeeping: BOOKKEEPING,
    place,
    decode(entries) {
      const snapshot = entries[0] && snapshotIn(entries[0]);
      return snapshot ? stepsOf([...snapshot, ...entries.slice(1)]).flatMap(decodeStep) : decodeStep(entries);
    },
    idOf: ({ id }) => asText(id),
    branch: (keep) => new Rewordings(new Edits(new Rewinds(new HookFeedback(keep)))),
    revises: (line) => glance(line).kind === "edit" || rewordingsIn(line).length > 0,
  };
}

// A snapshot is one line, and holds each message once.
function stepsOf(messages: readonly Entry[]): Entry[][] {
  const steps: Entry[][] = [];
  for (const message of messages) {
    const where = placeOf(message);
    const step = steps.at(-1);
    if (step && (where === FOLLOWS || where === IGNORED)) step.push(message);
    else steps.push([message]);
  }
  return steps;
}
