import { fstatSync, writeSync } from "node:fs";
import { codeOf } from "../failure";
import { printableJson } from "../text/printable";

const STDOUT = 1;
const BATCH = 50;

let isStreaming = false;

/** Whether stdout is a terminal. Asking `process.stdout` about a pipe would load the network stack. */
export function isTerminal(): boolean {
  return fstatSync(STDOUT).isCharacterDevice() && process.stdout.isTTY === true;
}

/** Writes a line to stdout. A reader that has gone away (`| head`) is no error. */
export function print(text: string): void {
  write(`${text}\n`);
}

/** Writes a value as one line of JSON. Its `rows` go out in batches, so that thousands are never one string. */
export function printJson(value: unknown): void {
  const { rows, ...rest }: { rows?: unknown } = Array.isArray(value) ? {} : Object(value);
  if (Array.isArray(rows) && rows.length > BATCH) {
    for (let at = 0; at < rows.length; at += BATCH) {
      write((at ? "," : '{"rows":[') + printableJson(rows.slice(at, at + BATCH)).slice(1, -1));
    }
    print(`],${printableJson(rest).slice(1)}`);
  } else print(printableJson(value));
}

function write(text: string): void {
  let rest = Buffer.from(text);
  try {
    if (!isStreaming && !isTerminal()) rest = rest.subarray(writeSync(STDOUT, rest));
  } catch (thrown) {
    // A full pipe that does not block is left to the stream, which can wait for it.
    if (codeOf(thrown) !== "EAGAIN") {
      ignoreClosedPipe(thrown);
      return;
    }
  }
  if (rest.length === 0) return;
  if (!isStreaming) process.stdout.on("error", ignoreClosedPipe);
  isStreaming = true;
  process.stdout.write(rest);
}

/** Writes a line to stderr. */
export function printError(text: string): void {
  console.error(text);
}

function ignoreClosedPipe(thrown: unknown): void {
  if (codeOf(thrown) !== "EPIPE" && codeOf(thrown) !== "ECONNRESET") throw thrown;
}
