import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { TOOLS, type World } from "./world";

export const BIN = resolve("bin/sitrep.js");

const QUIET_MACHINE = {
  NODE_OPTIONS: `--require ${JSON.stringify(resolve("test/support/quiet-machine.cjs"))}`,
  TEST_PID: String(process.pid),
};

/** The world's home and environment, on a machine where no agent runs. */
export function envOf({ system, env }: World): Record<string, string | undefined> {
  return { HOME: system.home(), ...QUIET_MACHINE, ...env };
}

export interface Ran {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export async function run(command: string, args: readonly string[], options: SpawnOptions): Promise<Ran> {
  const child = spawn(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code, stdout, stderr };
}

/** Runs the built command with the world's home, and no other environment than the world's. */
export function sitrep(world: World, ...args: string[]): Promise<Ran> {
  return run(process.execPath, [BIN, ...args], { cwd: world.system.home(), env: envOf(world) });
}

/** The lines that a terminal of this size gets. */
export async function onTerminal(
  world: World,
  columns: number,
  rows: number,
  flags = "",
  more = {},
): Promise<string[]> {
  const command = `stty cols ${columns} rows ${rows}; "${process.execPath}" "${BIN}" ${flags}`;
  const env = { ...TOOLS, ...envOf(world), NO_COLOR: "1", ...more };
  return (await run("script", ["-qec", command, "/dev/null"], { env })).stdout.trimEnd().split("\r\n");
}
