// OpenCode 1 and Kilo: user and assistant messages, each with rows of parts.

import { type Event, prompt } from "../../format/events";
import { OPENS, type Place } from "../../format/grammar";
import { asObject, asObjects, asText, type Entry } from "../../source/json";
import { modelNamed, type Prompter } from "../events";
import type { Dialect } from "./dialect";
import { modelOf, replyEnd, replyEvents, toolsOf } from "./reply";

const OWN_COMMAND = "The following tool was executed by the user";
const REFUSAL = /^The user (?:rejected|dismissed)/;
// A rejection that comes with advice is answered by the model.
const ADVICE = "with the following feedback";

export const version1: Dialect = {
  // A person's `!command` and a compaction are each a made-up prompt with its reply.
  place(message): Place {
    if (message.type === "user") return isOwnCommand(message) || compactionOf(message) ? String(message.id) : OPENS;
    const mayBelong = message.summary === true || (!message.finish && !message.error);
    return (mayBelong && asText(message.parentID)) || OPENS;
  },

  decode(step, prompter): Event[] {
    const [first = {}, reply = {}] = step;
    if (isOwnCommand(first)) {
      const { id, provider } = modelOf(reply);
      return [{ kind: "local" }, ...modelNamed(id, provider)];
    }
    return step.flatMap((message) => {
      if (message.type === "user") return userEvents(message, prompter);
      return message.summary === true ? summaryEvents(message, compactionOf(first)) : assistantEvents(message);
    });
  },

  runningCommand([reply = {}, opener = {}]) {
    const state = asObject(toolsOf(reply)[0]?.state);
    if (!isOwnCommand(opener) || state.status !== "running") return null;
    return { name: "bash", input: state.input, at: asObject(reply.time).created };
  },
};

function isOwnCommand(message: Entry): boolean {
  return asObjects(message.content).some(({ synthetic, text }) => synthetic && text === OWN_COMMAND);
}

function compactionOf(message: Entry): Entry | undefined {
  return asObjects(message.content).find(({ type }) => type === "compaction");
}

function userEvents(message: Entry, prompter: Prompter): Event[] {
  const at = asObject(message.time).created;
  const stored = asObjects(message.content);
  const parts = stored.filter(({ ignored }) => !ignored);
  // What is `ignored` is a plugin's note to the person, which the model never gets.
  if (compactionOf(message) || (stored.length > 0 && parts.length === 0)) return [];
  const typed = parts.flatMap((part) => (part.synthetic ? [] : (typedText(part) ?? [])));
  const isMadeUp = parts.length > 0 && parts.every(({ synthetic }) => synthetic);
  if (!isMadeUp) return prompt(prompter, typed.join("\n"), at);
  const report = parts.map(({ text }) => asText(text)).find((text) => text?.startsWith("<task "));
  return report ? prompt("agent", report, at) : [{ kind: "request", at }];
}

function typedText({ type, text, command, prompt: task }: Entry): string | null {
  if (type === "subtask") return asText(command) ? `/${command}` : asText(task);
  return type === "text" ? asText(text) : null;
}

function summaryEvents(summary: Entry, request: Entry | undefined): Event[] {
  const { created, completed } = asObject(summary.time);
  if (summary.error) return replyEnd(summary);
  if (!completed) return [{ kind: "request", at: created }];
  // After an automatic one the turn goes on.
  return [{ kind: "compaction", at: completed }, ...(request?.auto === false ? replyEnd(summary) : [])];
}

function assistantEvents(reply: Entry): Event[] {
  const at = asObject(reply.time).completed;
  const isRefused = toolsOf(reply).some(({ state }) => {
    const error = asText(asObject(state).error) ?? "";
    return REFUSAL.test(error) && !error.includes(ADVICE);
  });
  // Esc between two retries leaves a reply that is complete, and has neither a finish nor an error.
  const isGivenUp = !reply.finish && toolsOf(reply).length === 0;
  const isInterrupted = at && !reply.error && (isRefused || isGivenUp);
  const end: Event[] = isInterrupted ? [{ kind: "turn-end", outcome: "interrupted", at }] : replyEnd(reply);
  return [...replyEvents(reply), ...end];
}
