import { isAbsolute, join, resolve } from "node:path";
import type { System } from "./system";

/** An absolute path. Only `~` and `~/…` expand, as in entwurf. */
export function absolute(system: System, path: string): string {
  if (path === "~" || path.startsWith("~/")) return join(system.home(), path.slice(1));
  return isAbsolute(path) ? resolve(path) : resolve(system.cwd(), path);
}

/** The path that an environment variable names; an empty one counts as unset. */
export function pathFromEnv(system: System, variable: string): string | null {
  const value = system.env[variable];
  return value ? absolute(system, value) : null;
}

/** pi's agent folder, which also holds entwurf's store. */
export function piAgentFolder(system: System): string {
  const moved = pathFromEnv(system, "PI_CODING_AGENT_DIR");
  // `omp --profile` exports this variable for itself, and everything it starts inherits it.
  const isOmpProfile = moved !== null && /[\\/]\.?omp[\\/]profiles[\\/]/.test(moved);
  return moved === null || isOmpProfile ? join(system.home(), ".pi", "agent") : moved;
}
