// The events that several harnesses decode alike.
import { type Event, modelAndUsage } from "../format/events";
import { asCount, asText } from "../source/json";

/** Who gives a prompt. */
export type Prompter = "person" | "agent";

/** A prompt that ends any turn still open, where the format tells it from one that steers. */
export function newTurn(author: Prompter, text: string, at: unknown): Event[] {
  return [
    { kind: "turn-start", at },
    { kind: "message", author, text, at },
  ];
}

/** A text that is missing or empty is no item, here and in `thought`. */
export function replyText(text: unknown, at: unknown): Event {
  return { kind: "message", author: "assistant", text: asText(text) ?? "", at };
}

export function thought(text: unknown, at: unknown): Event {
  return { kind: "thinking", text: asText(text) ?? "", at };
}

/** What another agent or the harness says, without starting a turn. */
export function agentNotice(text: string, at: unknown): Event {
  return { kind: "message", author: "agent", text, at };
}

/** Closes the `approval` with this id. */
export function approvalClosed(id: unknown, at: unknown): Event {
  return { kind: "result", id, text: "", failed: false, at };
}

export function compactedTo(tokens: unknown, at: unknown): Event[] {
  return [{ kind: "compaction", at }, ...modelAndUsage(null, null, asCount(tokens))];
}

/** For a line that names the model alone, if it does. */
export function modelNamed(id: unknown, provider?: unknown): Event[] {
  return modelAndUsage(asText(id), asText(provider), 0);
}

/** What is asked about a plan that is kept in a file of its own. */
export function planQuestion(name: string | null, readPlan: (name: string) => string | null): string | null {
  return name && (readPlan(name) ?? `Approve the plan in ${name}?`);
}
