import { fstatSync, writeSync } from "node:fs";
import { basename } from "node:path";
import { codeOf, messageOf } from "../failure";
import { oneLine, wellFormedJson } from "../text/printable";

const STDOUT = 1;
const BATCH = 50;

/** Writes are `direct` until one would have to wait, or meets a terminal. Once the reader has gone, they are dropped. */
let route: "undecided" | "direct" | "stream" | "closed" = "undecided";

/** Whether stdout is a terminal. Asking `process.stdout` about a pipe would load the network stack. */
export function isTerminal(): boolean {
  return fstatSync(STDOUT).isCharacterDevice() && process.stdout.isTTY === true;
}

/** Writes a line to stdout. */
export function print(text: string): void {
  write(`${text}\n`);
}

/** Writes a value as one line of JSON. Its `rows` or `items` go out in batches, so that thousands are never one string. */
export function printJson(value: unknown): void {
  const fields: [string, unknown][] = Array.isArray(value) ? [] : Object.entries(Object(value));
  if (!fields.some(([key, field]) => isLongList(key, field))) {
    print(wellFormedJson(value));
    return;
  }
  let separator = "{";
  for (const [key, field] of fields.filter(([, each]) => each !== undefined)) {
    write(`${separator}${wellFormedJson(key)}:`);
    if (isLongList(key, field)) writeList(field);
    else write(wellFormedJson(field));
    separator = ",";
  }
  print("}");
}

function isLongList(key: string, field: unknown): field is unknown[] {
  return (key === "rows" || key === "items") && Array.isArray(field) && field.length > BATCH;
}

function writeList(list: readonly unknown[]): void {
  for (let at = 0; at < list.length; at += BATCH) {
    write((at ? "," : "[") + wellFormedJson(list.slice(at, at + BATCH)).slice(1, -1));
  }
  write("]");
}

/**
 * Writes text to stdout. A reader that has gone away (`| head`) is no error; any other failure ends the program with
 * exit code 1. Whoever writes without end awaits `drained` in between.
 */
export function write(text: string): void {
  if (route === "undecided") route = isTerminal() ? openStream() : "direct";
  let rest = Buffer.from(text);
  try {
    while (route === "direct" && rest.length > 0) rest = rest.subarray(writeSync(STDOUT, rest));
  } catch (thrown) {
    // A full pipe that does not block is left to the stream, which can wait for it.
    if (codeOf(thrown) === "EAGAIN") route = openStream();
    else stopWriting(thrown);
  }
  if (route === "stream") process.stdout.write(rest);
}

/** Waits until stdout has taken all that was written. `false` means that its reader has gone, so writing can stop. */
export async function drained(): Promise<boolean> {
  if (route === "stream") {
    const failure = await new Promise((resolve) => process.stdout.write("", resolve));
    if (failure) stopWriting(failure);
  }
  return route !== "closed";
}

/** Writes a line to stderr. */
export function printError(text: string): void {
  console.error(text);
}

function openStream(): "stream" {
  process.stdout.on("error", stopWriting);
  return "stream";
}

function stopWriting(thrown: unknown): void {
  if (route === "closed") return;
  route = "closed";
  if (codeOf(thrown) === "EPIPE" || codeOf(thrown) === "ECONNRESET") return;
  printError(oneLine(`${basename(process.argv[1] ?? "", ".js")}: cannot write the output: ${messageOf(thrown)}`));
  // Nothing that the command goes on to do could be reported, and a server would run with its address unknown.
  process.exit(1);
}
