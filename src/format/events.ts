import { cleanJson } from "../text/json";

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
 * - `mail`: text that another session may have sent. `child`: a subagent with a session of its own was started.
 * - `thinking`, `model`, `usage` (the size of the context) and `background` (agents still at work).
 * @public
 */
export type TranscriptEvent = { readonly at?: unknown } & (
  | {
      readonly kind: "turn-end";
      readonly outcome: "finished" | "interrupted" | "failed" | "unknown";
      readonly error?: string | null;
    }
  | {
      readonly kind: "request" | "approval" | "exit";
      /** For an `approval`: a later `result` with this id closes it. */
      readonly id?: unknown;
      /** For an `approval`: what is asked. Default: the pending call. */
      readonly question?: string | null;
    }
  | {
      readonly kind: "call";
      readonly id: unknown;
      readonly name: string;
      readonly input: unknown;
      readonly asks: boolean;
      /** One line for the call. Default: its command, path or other main input. */
      readonly summary?: string | null;
      /** What it asks. Default: the questions and options, or the plan, in its input. */
      readonly question?: string | null;
      /** The files that an edit tool changes, absolute or relative to the session's folder. */
      readonly edits?: readonly string[];
    }
  | {
      readonly kind: "result";
      readonly id: unknown;
      readonly text: string;
      readonly failed: boolean;
      readonly tool?: string | null;
    }
  | {
      readonly kind: "message";
      readonly author: "person" | "assistant" | "agent";
      readonly text: string;
      /** The reply was cut by a token limit, and the next one goes on where it ends. */
      readonly isCut?: boolean;
    }
  | { readonly kind: "thinking" | "mail"; readonly text: string }
  | { readonly kind: "child"; readonly id: string; readonly evidence: "subagent" | "legacy-id" }
  | { readonly kind: "model"; readonly id: string; readonly provider: string | null }
  | { readonly kind: "usage" | "background"; readonly count: number }
);

/**
 * What a step says. Beyond the public events:
 * - `turn-start`: a `request` that also ends any turn still open. One that `maySteer` can be a prompt within the open
 *   turn, and ends it only if a call was left without a result.
 * - `compaction`: the history was summarised.
 * - `branch`: the git branch at the time; empty where there is none.
 * - `local`: the person ran something that starts no turn, so the session is not empty.
 * - `answer`: the result that a subagent hands in through a tool, which stands for its final reply.
 * - `task`: what the session is for, where no message of a person says so.
 */
export type Event =
  | TranscriptEvent
  | ({ readonly at?: unknown } & (
      | { readonly kind: "turn-start"; readonly maySteer?: boolean }
      | { readonly kind: "compaction" | "local" }
      | { readonly kind: "branch" | "task" | "answer"; readonly text: string }
    ));

export type Call = Extract<Event, { kind: "call" }>;
export type CallResult = Extract<Event, { kind: "result" }>;
export type Outcome = Extract<Event, { kind: "turn-end" }>["outcome"];

/** A prompt that starts a turn, or steers the open one. */
export function prompt(author: "person" | "agent", text: string, at: unknown): Event[] {
  return [
    { kind: "turn-start", maySteer: true, at },
    { kind: "message", author, text, at },
  ];
}

/** The `answer` event for a result that is a text or any other JSON value. */
export function handedIn(result: unknown, at: unknown): Event[] {
  if (result === undefined) return [];
  return [{ kind: "answer", text: typeof result === "string" ? result : JSON.stringify(cleanJson(result, false)), at }];
}

/** Splits `provider/id`; a bare id has no provider. */
export function splitModel(name: string): { id: string; provider: string | null } {
  const slash = name.indexOf("/");
  const isSplit = slash > 0 && slash < name.length - 1;
  return isSplit ? { id: name.slice(slash + 1), provider: name.slice(0, slash) } : { id: name, provider: null };
}

/** The `model` and `usage` events for whichever of the two a line has. */
export function modelAndUsage(id: string | null, provider: string | null, tokens: number): Event[] {
  const events: Event[] = id ? [{ kind: "model", id, provider }] : [];
  if (tokens > 0) events.push({ kind: "usage", count: tokens });
  return events;
}
