/**
 * What a decoder says about a line, in words that all harnesses share. `at` is the line's timestamp as written.
 *
 * These decide the state:
 * - `turn-end`: the turn is over.
 * - `request`: the model was asked something; all older events belong to an earlier step.
 * - `call` and `result`: a tool call and its answer. A call that `asks` waits for a person. `name` is empty when the
 *   harness has not written it yet.
 * - `approval`: a permission prompt is open.
 * - `exit`: the program ended, which interrupts an unfinished turn.
 *
 * The others only inform:
 * - `message`: a line of the conversation. Its `author` is a `person`, the `assistant`, or an `agent` (another agent,
 *   or the harness itself).
 * - `mail`: text that entwurf may have delivered. `child`: a subagent with a session of its own was started.
 * - `thinking`, `model`, `usage` (a request's input tokens, cache included) and `background` (agents still at work).
 * @public
 */
export type TranscriptEvent = { readonly at?: unknown } & (
  | {
      readonly kind: "turn-end";
      readonly outcome: "finished" | "interrupted" | "failed" | "unknown";
      readonly error?: string | null;
    }
  | { readonly kind: "request" | "approval" | "exit" }
  | {
      readonly kind: "call";
      readonly id: unknown;
      readonly name: string;
      readonly input: unknown;
      readonly asks: boolean;
    }
  | {
      readonly kind: "result";
      readonly id: unknown;
      readonly text: string;
      readonly failed: boolean;
      readonly tool?: string | null;
    }
  | { readonly kind: "message"; readonly author: "person" | "assistant" | "agent"; readonly text: string }
  | { readonly kind: "thinking" | "mail"; readonly text: string }
  | { readonly kind: "child"; readonly id: string; readonly evidence: "subagent" | "legacy-id" }
  | { readonly kind: "model"; readonly id: string; readonly provider: string | null }
  | { readonly kind: "usage" | "background"; readonly count: number }
);

/** A prompt: a message, and the request that it starts. */
export function prompt(author: "person" | "agent", text: string, at: unknown): TranscriptEvent[] {
  return [
    { kind: "message", author, text, at },
    { kind: "request", at },
  ];
}

/** How a message from entwurf's inbox begins. */
export const INBOX_MAIL = "[entwurf received";

/** A user turn in a harness to which entwurf delivers its messages as user turns. */
export function promptOrMail(text: string, at: unknown): TranscriptEvent[] {
  if (!text.startsWith(INBOX_MAIL)) return prompt("person", text, at);
  return [{ kind: "mail", text, at }, ...prompt("agent", text, at)];
}

/** Splits `provider/id`; a bare id has no provider. */
export function splitModel(name: string): { id: string; provider: string | null } {
  const slash = name.indexOf("/");
  const isSplit = slash > 0 && slash < name.length - 1;
  return isSplit ? { id: name.slice(slash + 1), provider: name.slice(0, slash) } : { id: name, provider: null };
}

/** The `model` and `usage` events for whichever of the two a line has. */
export function modelAndUsage(id: string | null, provider: string | null, tokens: number): TranscriptEvent[] {
  const events: TranscriptEvent[] = id ? [{ kind: "model", id, provider }] : [];
  if (tokens > 0) events.push({ kind: "usage", count: tokens });
  return events;
}
