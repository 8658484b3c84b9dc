import { err, ok, type Result } from "neverthrow";
import * as z from "zod/mini";
import { type Failure, messageOf } from "../../failure";
import { check, type Mismatch, parseJsonAs } from "../input/shape";

/**
 * Values by input name. Text goes in as it is, `null` counts as absent, and anything else goes in as JSON.
 * @public
 */
export type Inputs = Readonly<Record<string, unknown>>;

export const InputsSchema = z.custom<Inputs>(
  // A list, a Map or a promise would pass for an object without entries.
  (value) => typeof value === "object" && value !== null && !(Symbol.iterator in value) && !(value instanceof Promise),
  "expected an object of names and values",
);

/** Inputs from JSON text; a blank text holds none. */
export function parseInputs(json: string): Result<Inputs, Failure<"bad-inputs">> {
  return json.trim() ? parseJsonAs(InputsSchema, json).mapErr(badInputs) : ok({});
}

export function inputTexts(inputs: Inputs): Result<Map<string, string>, Failure<"bad-inputs">> {
  return check(InputsSchema, inputs)
    .andThen(() => {
      const texts = new Map<string, string>();
      let current = "inputs";
      try {
        for (const [name, value] of Object.entries(inputs)) {
          current = name;
          texts.set(
            name,
            typeof value === "string" ? value : value == null ? "" : (JSON.stringify(value, exact) ?? ""),
          );
        }
      } catch (thrown) {
        return err({ message: `${current}: ${messageOf(thrown)}` });
      }
      return ok(texts);
    })
    .mapErr(badInputs);
}

// A long order number written without quotes has already lost its last digits.
function exact(_key: string, value: unknown): unknown {
  if (typeof value === "number" && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
    throw new RangeError("the number is too long to keep exactly; put it in quotes");
  }
  return value;
}

function badInputs({ message }: Pick<Mismatch, "message">): Failure<"bad-inputs"> {
  return { reason: "bad-inputs", message: `bad inputs: ${message}` };
}
