import { err, ok, type Result } from "neverthrow";
import type * as z from "zod/mini";
import english from "zod/v4/locales/en.js";
import { messageOf } from "../../failure";

/** The first way in which a value misses its schema. */
export interface Mismatch {
  readonly path: readonly PropertyKey[];
  readonly message: string;
}

export function check<Value>(schema: z.ZodMiniType<Value>, value: unknown): Result<Value, Mismatch> {
  try {
    return compare(schema, value);
  } catch (thrown) {
    // A caller's value may have a getter that throws.
    return err({ path: [], message: messageOf(thrown) });
  }
}

function compare<Value>(schema: z.ZodMiniType<Value>, value: unknown): Result<Value, Mismatch> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return ok(parsed.data);
  // The wording is asked for per call: zod's own setting is shared with the embedding program.
  const [issue] = schema.safeParse(value, { error: english().localeError }).error?.issues ?? [];
  const path = issue?.path ?? [];
  const fault = (issue?.message ?? "invalid").replace(/^Invalid input: /, "");
  return err({ path, message: path.length ? `${path.join(".")}: ${fault}` : fault });
}

export function parseJson(text: string): Result<unknown, Mismatch> {
  try {
    return ok(JSON.parse(text));
  } catch (thrown) {
    return err({ path: [], message: `not valid JSON (${messageOf(thrown)})` });
  }
}

export function parseJsonAs<Value>(schema: z.ZodMiniType<Value>, text: string): Result<Value, Mismatch> {
  return parseJson(text).andThen((value) => check(schema, value));
}
