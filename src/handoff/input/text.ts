import { closeSync, constants, fstatSync, openSync, readFileSync, readSync, realpathSync } from "node:fs";
import { err, ok, type Result, ResultAsync } from "neverthrow";
import { codeOf, type Failure, messageOf } from "../../failure";
import { MIB } from "../../system/limits";

const UTF16_BY_FIRST_BYTE: Readonly<Record<number, string>> = { 255: "utf-16le", 254: "utf-16be" };
/** The most that a prompt, a template or a set of inputs may hold. */
export const MAX_TEXT_BYTES = 16 * MIB;

/**
 * Why a file gave no text.
 * @public
 */
export type ReadReason = "not-found" | "unreadable" | "too-large" | "not-text";
type ReadFailure = Failure<ReadReason>;

/** Text from UTF-8, or from UTF-16 with its mark, as Windows PowerShell writes it. A `cut` text may end mid-character. */
export function decodeText(bytes: Uint8Array, name: string, cut = false): Result<string, ReadFailure> {
  const encoding = UTF16_BY_FIRST_BYTE[bytes[0] ?? 0] ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: cut });
    // UTF-16 without a mark is valid UTF-8, with a NUL beside each letter.
    if (!text.slice(0, 2).includes("\0")) return ok(text);
  } catch {
    // Bytes that do not decode get the same answer.
  }
  return err({ reason: "not-text", message: `${name} is not UTF-8 text; save it with the UTF-8 encoding` });
}

export function tooLarge(name: string, limit = MAX_TEXT_BYTES): Failure<"too-large"> {
  return { reason: "too-large", message: `${name} is larger than ${limit / MIB} MiB` };
}

/** Refuses a prompt that is not worth handing on, or too large to. */
export function checkPrompt(prompt: string): Result<void, Failure<"empty-prompt" | "too-large">> {
  if (!prompt.trim()) return err({ reason: "empty-prompt", message: "the prompt is empty" });
  return Buffer.byteLength(prompt) > MAX_TEXT_BYTES ? err(tooLarge("the prompt")) : ok();
}

/** The text of a pipe or a file stream, which is abandoned as soon as it passes the limit. */
export function readStream(
  stream: AsyncIterable<Uint8Array>,
  name: string,
  limit = MAX_TEXT_BYTES,
): ResultAsync<string, ReadFailure> {
  return attemptRead(name, async () => {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of stream) {
      size += chunk.length;
      if (size > limit) return err(tooLarge(name, limit));
      chunks.push(chunk);
    }
    return decodeText(Buffer.concat(chunks), name);
  });
}

interface FileRules {
  readonly limit?: number;
  /** Gives the first `limit` bytes of a longer file, instead of refusing it. */
  readonly cut?: boolean;
  /** Says what is wrong with the place that the path's links lead to, if anything. */
  readonly objection?: (realPath: string) => string | false;
}

interface TextFile {
  readonly text: string;
  /** Its links are resolved only for an `objection`. */
  readonly realPath: string;
}

/**
 * The text of a regular file. A pipe or a device is refused without waiting on it. The calls are synchronous, because
 * five trips to the thread pool take ten times as long as the read.
 */
export function readTextFile(path: string, rules: FileRules = {}): ResultAsync<TextFile, ReadFailure> {
  const { limit = MAX_TEXT_BYTES, cut = false, objection } = rules;
  return attemptRead(path, async () => {
    const realPath = objection ? realpathSync.native(path) : path;
    const objected = objection?.(realPath);
    if (objected) return err({ reason: "unreadable", message: `${path} ${objected}` });
    const file = openSync(realPath, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(file);
      if (!stats.isFile()) return err({ reason: "unreadable", message: `${path} is not a regular file` });
      const long = stats.size > limit;
      if (long && !cut) return err(tooLarge(path, limit));
      const bytes = long ? Buffer.alloc(limit) : readFileSync(file);
      if (long) readSync(file, bytes);
      return decodeText(bytes, path, long).map((text) => ({ text, realPath }));
    } finally {
      closeSync(file);
    }
  });
}

/** Runs a read, and names the system error that ends it. */
export function attemptRead<Value>(
  name: string,
  read: () => Promise<Result<Value, ReadFailure>>,
): ResultAsync<Value, ReadFailure> {
  return ResultAsync.fromPromise(
    read(),
    (thrown): ReadFailure =>
      codeOf(thrown) === "ENOENT"
        ? { reason: "not-found", message: `${name} does not exist` }
        : { reason: "unreadable", message: `cannot read ${name}: ${messageOf(thrown).split(", ")[0]}` },
  ).andThen((result) => result);
}

/** A text of at most `length` characters as it is; of a longer one, that many from its two ends, around `gap`. */
export function keepEnds(text: string, length: number, gap = " … "): string {
  if (text.length <= length) return text;
  // A cut may leave half a character.
  return `${text.slice(0, length / 2)}${gap}${text.slice(-length / 2)}`.replace(/\p{Cs}/gu, "");
}
