import { err, type Result } from "neverthrow";
import * as z from "zod/mini";
import type { Failure } from "../../failure";
import { check, parseJson } from "../input/shape";

/**
 * A tool call that the model made or asked for. It is only recorded.
 * @public
 */
export interface ToolCall {
  readonly name: string;
  /** In the host's own form. */
  readonly input: unknown;
}

/**
 * What a host said of a finished turn. What it does not report is `null`.
 * @public
 */
export interface Answer {
  /** The model's last message, with its parts joined where the host had it continue. */
  readonly text: string;
  readonly model: string | null;
  readonly usage: { readonly input_tokens: number; readonly output_tokens: number } | null;
  /** Pass it as `resume` to go on. */
  readonly session_id: string | null;
  readonly cost_usd: number | null;
  readonly num_turns: number | null;
  readonly tool_calls: readonly ToolCall[];
}

/** An answer that stops at the model's limit on output. */
interface CutAnswer extends Failure<"cut-answer"> {
  readonly partial: Answer;
}

export type Reading = Result<Answer, Failure<"host-error" | "bad-envelope"> | CutAnswer>;

/** The types of event that end a host's turn, and those that show it to go on after all. */
export interface Ending {
  readonly last: readonly string[];
  readonly unless?: readonly string[];
}

export const Usage = z.object({ input_tokens: z.number(), output_tokens: z.number() });

type Schemas = Readonly<Record<string, z.ZodMiniType<object>>>;
/** One checked event of a host whose schemas, by event type, are `S`. */
export type EventOf<S extends Schemas> = { [Type in keyof S]: { type: Type } & z.infer<S[Type]> }[keyof S];

// Wrappers and plugins print lines of their own, so only what opens like a JSON event counts as one.
const EVENT_LINE = /^\[?\{ *"[^\n]*/gm;

/** The events of the given types in a stream of JSON lines. One that is cut or misshapen fails the whole stream. */
export function readEvents<S extends Schemas>(
  stdout: string,
  schemas: S,
  answer: (events: EventOf<S>[]) => Reading,
): Reading {
  const events: EventOf<S>[] = [];
  for (const [line] of stdout.matchAll(EVENT_LINE)) {
    const parsed = parseJson(line);
    if (parsed.isErr()) return badEnvelope(`an event is ${parsed.error.message}`);
    for (const value of [parsed.value].flat()) {
      const type = typeOf(value);
      const schema = Object.hasOwn(schemas, type) ? schemas[type] : undefined;
      if (!schema) continue;
      const event = check(schema, value);
      if (event.isErr()) return badEnvelope(`in the ${type} event, ${event.error.message}`);
      events.push({ ...event.value, type } as EventOf<S>);
    }
  }
  return answer(events);
}

/** Whether the host has printed its whole result, good or bad. */
export function hasEnded(stdout: string, { last, unless = [] }: Ending): boolean {
  const lines: readonly string[] = stdout.match(EVENT_LINE) ?? [];
  for (const line of lines.toReversed()) {
    const types = [parseJson(line).unwrapOr(null)].flat().map(typeOf);
    const decisive = types.findLast((type) => last.includes(type) || unless.includes(type));
    if (decisive) return last.includes(decisive);
  }
  return false;
}

// Not a schema: most events are passed over, and a failed check costs ten times a parse.
function typeOf(value: unknown): string {
  return typeof value === "object" && value && "type" in value && typeof value.type === "string" ? value.type : "";
}

export function badEnvelope(message: string): Reading {
  return err({ reason: "bad-envelope", message });
}

export function hostError(message: string): Reading {
  return err({ reason: "host-error", message });
}

export function cutAnswer(partial: Answer, message = "the model reached its limit on output"): Reading {
  return err({ reason: "cut-answer", message, partial });
}
