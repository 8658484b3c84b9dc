import { codeOf } from "../failure";

/** Writes a line to stdout. A reader that has gone away (`| head`) is no error. */
export function print(text: string): void {
  if (process.stdout.listenerCount("error") === 0) process.stdout.on("error", ignoreClosedPipe);
  process.stdout.write(`${text}\n`);
}

/** Writes a line to stderr. */
export function printError(text: string): void {
  console.error(text);
}

function ignoreClosedPipe(error: Error): void {
  if (codeOf(error) !== "EPIPE") throw error;
}
