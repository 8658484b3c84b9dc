import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { err, ok, type Result } from "neverthrow";
import { type Failure, messageOf } from "../../failure";
import { MIB } from "../../system/limits";
import { findCommand } from "../host/detect";
import type { Env } from "../surroundings";
import { endGroup, tieGroupToThisProcess } from "./group";

/**
 * One run of a host's command.
 * @public
 */
export interface RunRequest {
  readonly command: string;
  readonly args: readonly string[];
  /** To be written whole, and then closed. */
  readonly stdin: string;
  readonly cwd: string;
  readonly env: Env;
  /** Fires on a timeout or an abort. The runner must then end the command, and return. */
  readonly signal: AbortSignal;
  /** Whether this much output is all that is wanted. A runner may then end a command that lingers, and give exit 0. */
  readonly isDone?: (stdout: string) => boolean;
}

/**
 * How a command ended.
 * @public
 */
export interface RunOutput {
  /** Its exit code, or the name of the signal that ended it. */
  readonly exit: number | string;
  readonly stdout: string;
  readonly stderr: string;
}

/**
 * Runs a host's command. Give `drive` your own to use a container, another machine or a recording.
 * @public
 */
export type Runner = (
  request: RunRequest,
) => Promise<Result<RunOutput, Failure<"cli-missing" | "spawn-failed" | "output-too-large">>>;

const MAX_OUTPUT_BYTES = 64 * MIB;
// How long a host that has printed its result gets to save its session and exit.
const LINGER_MS = 2000;
const DRAIN_MS = 300;

/** Runs the command in a process group of its own, of which nothing is left when this returns. */
export const runProcess: Runner = async ({ command, args, stdin, cwd, env, signal, isDone }) => {
  const path = await findCommand(command, env);
  if (!path) return err({ reason: "cli-missing", message: `${command} is not on PATH` });
  const child = spawn(path, args, { cwd, env, detached: process.platform !== "win32" });
  // The terminal's Ctrl-C does not reach another group, so this process must take the group with it.
  const untie = tieGroupToThisProcess(child);
  const closed = new Promise((resolve) => child.once("close", resolve));
  const started = await once(child, "spawn").catch(messageOf);
  if (typeof started === "string") return err({ reason: "spawn-failed", message: `cannot start ${path}: ${started}` });

  const flood = new AbortController();
  const [stdout, stderr] = capture([child.stdout, child.stderr], flood);
  const lingering = new AbortController();
  const quiet = setTimeout(() => isDone?.(textOf(stdout)) && lingering.abort(), LINGER_MS);
  child.stdout.on("data", () => quiet.refresh());
  // A host that fails early never reads its input; its exit code tells the story.
  child.stdin.on("error", () => {}).end(stdin);
  await Promise.race([
    once(child, "exit", { signal }),
    once(flood.signal, "abort"),
    once(lingering.signal, "abort"),
  ]).catch(() => {});
  clearTimeout(quiet);
  // A process that the host left behind may hold the pipes open for ever.
  const drained = (): Promise<unknown> => Promise.race([closed, sleep(DRAIN_MS, null, { ref: false })]);
  if (child.exitCode !== null) await drained();
  await endGroup(child);
  await drained();
  for (const stream of child.stdio) stream?.destroy();
  untie();

  if (flood.signal.aborted) {
    return err({ reason: "output-too-large", message: `${command} wrote more than ${MAX_OUTPUT_BYTES / MIB} MiB` });
  }
  const exit = lingering.signal.aborted ? 0 : (child.exitCode ?? child.signalCode ?? "SIGKILL");
  return ok({ exit, stdout: textOf(stdout), stderr: textOf(stderr) });
};

function textOf(chunks: readonly Buffer[] = []): string {
  return Buffer.concat(chunks).toString();
}

function capture(streams: readonly Readable[], flood: AbortController): Buffer[][] {
  let size = 0;
  return streams.map((stream) => {
    const chunks: Buffer[] = [];
    stream.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_OUTPUT_BYTES) flood.abort();
      else chunks.push(chunk);
    });
    return chunks;
  });
}
