import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { err, ok, type Result } from "neverthrow";
import { type Failure, messageOf } from "../../failure";
import { findCommand } from "../host/detect";
import { MIB } from "../input/text";
import type { Env } from "../surroundings";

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
const GRACE_MS = 1500;
const DRAIN_MS = 300;

/** Runs the command in a process group of its own, of which nothing is left when this returns. */
export const runProcess: Runner = async ({ command, args, stdin, cwd, env, signal }) => {
  const path = await findCommand(command, env);
  if (!path) return err({ reason: "cli-missing", message: `${command} is not on PATH` });
  // Loaded late, as it marks the global object.
  const { onExit } = await import("signal-exit");
  const child = spawn(path, args, { cwd, env, detached: process.platform !== "win32" });
  const closed = new Promise((resolve) => child.once("close", resolve));
  const started = await once(child, "spawn").catch(messageOf);
  if (typeof started === "string") return err({ reason: "spawn-failed", message: `cannot start ${path}: ${started}` });
  // The terminal's Ctrl-C does not reach another group, so this process must take the group with it.
  const stopWatching = onExit(() => void signalGroup(child, "SIGKILL"));

  const flood = new AbortController();
  const [stdout, stderr] = capture([child.stdout, child.stderr], flood);
  // A host that fails early never reads its input; its exit code tells the story.
  child.stdin.on("error", () => {}).end(stdin);
  await Promise.race([once(child, "exit", { signal }), once(flood.signal, "abort")]).catch(() => {});
  // A process that the host left behind may hold the pipes open for ever.
  const drained = (): Promise<unknown> => Promise.race([closed, sleep(DRAIN_MS, null, { ref: false })]);
  if (child.exitCode !== null) await drained();
  await endGroup(child);
  await drained();
  for (const stream of child.stdio) stream?.destroy();
  stopWatching();

  if (flood.signal.aborted) {
    return err({ reason: "output-too-large", message: `${command} wrote more than ${MAX_OUTPUT_BYTES / MIB} MiB` });
  }
  const text = (chunks: Buffer[] = []): string => Buffer.concat(chunks).toString();
  return ok({ exit: child.exitCode ?? child.signalCode ?? "SIGKILL", stdout: text(stdout), stderr: text(stderr) });
};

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

async function endGroup(child: ChildProcess): Promise<void> {
  const deadline = performance.now() + GRACE_MS;
  let alive = signalGroup(child, "SIGTERM");
  while (alive && performance.now() < deadline) {
    await sleep(20);
    alive = signalGroup(child, 0);
  }
  if (alive) signalGroup(child, "SIGKILL");
}

/** False when the group is gone. Windows has no groups, and only the command itself is reached. */
function signalGroup(child: ChildProcess, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.platform === "win32" || !child.pid ? child.kill(signal) : process.kill(-child.pid, signal);
  } catch {
    return false;
  }
}
