import * as z from "zod/mini";
import { GROUPINGS } from "../usage/groupings";
import { STATE_WORDS } from "./state-words";

const AMOUNT = "must be a number, zero or more";
const amount = z.optional(z.union([z.number().check(z.gte(0, AMOUNT)), z.literal(Number.POSITIVE_INFINITY)], AMOUNT));
const text = z.string("must be a string");
const filledText = text.check(z.regex(/\S/, "must not be empty"));
const flag = z.optional(z.boolean("must be true or false"));
const oneOf = (values: readonly string[]): z.ZodMiniType => z.enum(values, `must be one of ${values.join(", ")}`);
const listOf = (item: z.ZodMiniType): z.ZodMiniType => z.optional(z.array(item, "must be a list"));
/** An object with methods, which `call` checks. */
const implementation = z.optional(z.unknown());

// One object can serve several calls, so each takes the options of all.
const options = z.strictObject(
  {
    system: implementation,
    signal: implementation,
    harnesses: listOf(z.looseObject({ backend: text }, "must be a Harness")),
    roots: listOf(z.strictObject({ backend: text, path: text }, "must be { backend, path }")),
    processes: flag,
    maskSecrets: flag,
    selfId: z.optional(text),

    project: z.optional(text),
    sinceSeconds: amount,
    all: flag,
    limit: amount,
    live: flag,
    backends: listOf(text),
    states: listOf(oneOf(STATE_WORDS)),
    order: z.optional(oneOf(["recent", "attention"])),

    messages: amount,
    tools: amount,
    chars: amount,
    thinking: flag,
    answer: flag,
    heuristic: flag,
    after: z.optional(text),
    last: amount,

    edited: z.optional(filledText),
    inTools: flag,
    by: z.optional(oneOf(GROUPINGS)),
    session: z.optional(text),
    timeZone: z.optional(text),
    price: implementation,
    onProgress: implementation,
  },
  "must be an object",
);

const citizen = z.looseObject(
  { gardenId: text, backend: text, nativeSessionId: text, cwd: text, transcriptPath: z.nullable(text) },
  "must be a citizen from certifyStore",
);

/** The arguments of any call, by name. */
export const schema: z.ZodMiniType = z.strictObject({
  options,
  selector: z.optional(text),
  path: z.optional(text),
  phrases: listOf(filledText),
  citizen: z.optional(citizen),
  citizens: listOf(citizen),
  transcript: z.optional(
    z.looseObject(
      { path: text, backend: text, nativeId: text, inode: z.number("must be a number") },
      "must be a Transcript from joinTranscripts or openTranscript",
    ),
  ),
});

/** What is wrong with the arguments, or `null`. */
export function argumentsFault(value: unknown): string | null {
  const issue = schema.safeParse(value).error?.issues[0];
  if (!issue) return null;
  const name = issue.path.join(".").replace(/^options\./, "");
  return `${name}: ${issue.code === "unrecognized_keys" ? `unknown key "${issue.keys[0]}"` : issue.message}`;
}
