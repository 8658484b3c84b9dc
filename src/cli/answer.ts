import type { Result, ResultAsync } from "neverthrow";
import type { Failure } from "../failure";
import { oneLine } from "../text/printable";
import { type Arguments, UsageError } from "./arguments";
import { print, printError, printJson } from "./output";
import { openScreen, type Screen } from "./report/screen";

export type AnyFailure = Failure<string> & { readonly candidates?: readonly string[] };

const MOST_CANDIDATES = 10;

/** Prints a call's value or failure, as JSON or as a report, and gives the exit code. */
export async function answer<Value>(
  args: Arguments,
  outcome: Result<Value, AnyFailure> | ResultAsync<Value, AnyFailure>,
  report: (value: Value, screen: Screen) => string | Promise<string>,
): Promise<number> {
  const result = await outcome;
  if (result.isErr()) return fail(args, result.error);
  if (args.has("json")) printJson(result.value);
  else print(await report(result.value, await openScreen(args.has("plain"))));
  return 0;
}

/** Prints a failure, and gives the exit code. */
export function fail(args: Arguments, failure: AnyFailure): number {
  const { reason, message, candidates = [] } = failure;
  if (reason === "invalid-options") throw new UsageError(message);
  if (args.has("json")) printJson({ error: failure });
  else printError([`sitrep: ${reason}: ${message}`, ...candidates.slice(0, MOST_CANDIDATES)].map(oneLine).join("\n  "));
  return 1;
}
