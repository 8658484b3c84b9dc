import { isAbsolute, join, resolve } from "node:path";
import type { System } from "./system";

/** The part of a system that decides where things are. */
export type Surroundings = Pick<System, "env" | "home" | "cwd">;

/** An absolute path. Only `~` and `~/…` expand. */
export function absolute(system: Surroundings, path: string): string {
  if (path === "~" || path.startsWith("~/")) return join(system.home(), path.slice(1));
  return isAbsolute(path) ? resolve(path) : resolve(system.cwd(), path);
}

/** The path that an environment variable names; an empty one counts as unset. */
export function pathFromEnv(system: Surroundings, variable: string): string | null {
  const value = system.env[variable];
  return value ? absolute(system, value) : null;
}

/** pi's agent folder, in which its extensions keep their state too. */
export function piAgentFolder(system: Surroundings): string {
  const moved = pathFromEnv(system, "PI_CODING_AGENT_DIR");
  // `omp --profile` exports this variable for itself, and everything it starts inherits it.
  const isOmpProfile = moved !== null && /[\\/]\.?omp[\\/]profiles[\\/]/.test(moved);
  return moved === null || isOmpProfile ? join(system.home(), ".pi", "agent") : moved;
}
