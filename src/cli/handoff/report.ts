import type { Result } from "neverthrow";
import type { Failure } from "../../failure";
import { oneLine, printable } from "../../text/printable";
import type { Arguments } from "../arguments";
import { isTerminal, print, printError, printJson } from "../output";

/** Prints a result, as JSON if asked or if it has no other form, and gives the exit code. */
export function report<Value>(
  args: Arguments,
  result: Result<Value, Failure<string>>,
  show?: (value: Value) => void,
): number {
  if (result.isErr()) return fail(args, result.error);
  if (show && !args.has("json")) show(result.value);
  else printJson(result.value);
  return 0;
}

/** Names a failure on stderr, prints its JSON if asked, and gives the exit code. */
export function fail(args: Arguments, failure: Failure<string>, json: unknown = { error: failure }): number {
  if (args.has("json")) printJson(json);
  warn(failure.message);
  return 1;
}

export function warn(message: string): void {
  printError(`sitrep-handoff: ${oneLine(message)}`);
}

/** Prints a prompt: exactly, for the program that reads it, but without escapes for a terminal. */
export function printPrompt(text: string): void {
  print((isTerminal() ? printable(text) : text).replace(/\n$/, ""));
}

/** Prints rows under their headings. Only the last column may hold wide characters without going out of line. */
export function printTable(headings: readonly string[], rows: readonly (readonly string[])[]): void {
  const table = [headings, ...rows].map((row) => row.map(oneLine));
  // One long cell must not widen every row.
  const widths = headings.map((_, column) =>
    table.reduce((width, row) => Math.max(width, Math.min(row[column]?.length ?? 0, 40)), 0),
  );
  print(
    table
      .map((row) =>
        row
          .map((cell, column) => cell.padEnd(widths[column] ?? 0))
          .join("  ")
          .trimEnd(),
      )
      .join("\n"),
  );
}
