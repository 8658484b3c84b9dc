// OpenCode 2: one row for each prompt, response, notice and end of a turn.

import { type Event, type Outcome, prompt } from "../../format/events";
import { OPENS } from "../../format/grammar";
import { asObject, asText, type Entry } from "../../source/json";
import { agentNotice, type Prompter } from "../events";
import type { Dialect } from "./dialect";
import { errorText, replyEnd, replyEvents } from "./reply";

const SUBAGENT_PREAMBLE = /^You are a subagent spawned by another session\.\n/;
const OUTCOMES = new Map<unknown, Outcome>([
  ["succeeded", "finished"],
  ["failed", "failed"],
  ["interrupted", "interrupted"],
]);

export const version2: Dialect = {
  place: () => OPENS,
  decode: (step, prompter) => step.flatMap((row) => rowEvents(row, prompter)),
  runningCommand([{ type, status, command, time } = {}]) {
    if (type !== "shell" || status !== "running") return null;
    return { name: "shell", input: { command }, at: asObject(time).created };
  },
};

function rowEvents(row: Entry, prompter: Prompter): Event[] {
  const at = asObject(row.time).created;
  switch (row.type) {
    case "user": {
      const text = asText(row.text) ?? "";
      return prompt(prompter, prompter === "agent" ? text.replace(SUBAGENT_PREAMBLE, "") : text, at);
    }
    case "assistant":
      // No `idle` row follows a refused permission, or a turn that was copied from version 1.
      return [...replyEvents(row), ...(row.retry && !asObject(row.time).completed ? [] : replyEnd(row))];
    case "idle":
      return [{ kind: "turn-end", outcome: OUTCOMES.get(row.outcome) ?? "unknown", error: failureOf(row), at }];
    case "compaction":
      return row.status === "completed" ? [{ kind: "compaction", at }] : [];
    case "shell":
      return [{ kind: "local", at }];
    case "synthetic":
      return noticeEvents(row, at);
    default:
      return [];
  }
}

function failureOf({ outcome, error }: Entry): string | null {
  return outcome === "failed" ? errorText(error) : null;
}

/** Most such rows are context for the model: reminders, the editor's selection, a `!command`'s output. */
function noticeEvents({ metadata, text }: Entry, at: unknown): Event[] {
  const { source, jobID, notice, state } = asObject(metadata);
  if (notice === "restart") return [{ kind: "request", at }];
  if (source !== "subagent" && source !== "goal" && !jobID) return [];
  const said = asText(text) ?? "";
  return state === "cancelled" ? [agentNotice(said, at)] : prompt("agent", said, at);
}
