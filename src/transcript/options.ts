import * as z from "zod/mini";

/** Checks the numbers, lists and choices among the options of any call; the types keep each call to its own. */
export function optionsSchema(): z.ZodMiniType {
  // Not `z.number()`, which refuses Infinity.
  const amount = z.optional(
    z.custom((value) => typeof value === "number" && value >= 0, "must be a number, zero or more"),
  );
  const text = z.optional(z.string("must be a string"));
  const list = z.optional(z.array(z.unknown(), "must be a list"));
  const numbers = { messages: amount, tools: amount, chars: amount, limit: amount, sinceSeconds: amount };
  return z.object(
    { ...numbers, project: text, selfId: text, harnesses: list, roots: list, backends: list, states: list },
    "must be an object",
  );
}
