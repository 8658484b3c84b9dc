import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Surroundings as Place } from "../system/paths";

/**
 * Environment variables.
 * @public
 */
export type Env = Readonly<Record<string, string | undefined>>;

/**
 * Where a call finds its defaults. Every hand-off call takes these.
 * @public
 */
export interface Surroundings {
  /** The source of `HOME`, `PATH` and the `SITREP_` settings, and what a host inherits. Default: `process.env`. */
  readonly env?: Env | undefined;
  /** The inbox and the log live here. Default: `$SITREP_STATE_DIR`, else `agent-sitrep` in the XDG state folder. */
  readonly stateDir?: string | undefined;
}

export function envOf({ env }: Surroundings): Env {
  return env ?? process.env;
}

export function homeOf(options: Surroundings): string {
  return envOf(options).HOME || homedir();
}

/** The same surroundings as the reading side takes them, so that both find a program's home alike. */
export function placeOf(options: Surroundings): Place {
  return { env: envOf(options), home: () => homeOf(options), cwd: process.cwd };
}

/** The folder and its parents up to the root of its git repository; outside one, the folder alone. */
export function projectFolders(folder: string): string[] {
  const folders: string[] = [];
  for (let current = resolve(folder); !folders.includes(current); current = dirname(current)) {
    folders.push(current);
    if (existsSync(join(current, ".git"))) return folders;
  }
  return folders.slice(0, 1);
}
