import { sep } from "node:path";
import type { System } from "../system/system";

/** Whether a cwd passes the `project` filter. macOS writes some scripts decomposed, and ignores letter case. */
export function projectFilter(project: string | undefined, system: System): (cwd: string | null) => boolean {
  if (!project) return () => true;
  if (project === "." || project === `.${sep}`) {
    const asFolder = (path: string): string => (path.endsWith(sep) ? path : path + sep).normalize();
    const here = asFolder(system.cwd());
    return (cwd) => cwd !== null && asFolder(cwd).startsWith(here);
  }
  const fold = (text: string): string => text.normalize().toLowerCase();
  const wanted = fold(project);
  return (cwd) => cwd !== null && fold(cwd).includes(wanted);
}
