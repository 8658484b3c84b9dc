import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import type { World } from "./world";

export const BIN = resolve("bin/sitrep.js");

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
export function sitrep({ system, env }: World, ...args: string[]): Promise<Ran> {
  return run(process.execPath, [BIN, ...args], { cwd: system.home(), env: { HOME: system.home(), ...env } });
}
