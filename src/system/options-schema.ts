import * as z from "zod/mini";

const AMOUNT = "must be a number, zero or more";
const amount = z.optional(z.union([z.number().check(z.gte(0, AMOUNT)), z.literal(Number.POSITIVE_INFINITY)], AMOUNT));
const text = z.optional(z.string("must be a string"));
const list = z.optional(z.array(z.unknown(), "must be a list"));

/** The numbers, texts and lists among the options of any call; the types keep each call to its own. */
export const schema: z.ZodMiniType = z.looseObject(
  {
    ...{ messages: amount, tools: amount, chars: amount, limit: amount, sinceSeconds: amount },
    ...{ project: text, selfId: text, harnesses: list, roots: list, backends: list, states: list },
  },
  "must be an object",
);

/** What is wrong with a value as options, or `null`. */
export function optionsFault(value: unknown): string | null {
  const issue = schema.safeParse(value).error?.issues[0];
  return issue ? `${issue.path.join(".") || "options"}: ${issue.message}` : null;
}
