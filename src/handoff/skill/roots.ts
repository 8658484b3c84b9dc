import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { packageRoot } from "../package-root";
import { envOf, homeOf, projectFolders, type Surroundings } from "../surroundings";

/**
 * Where skills are looked for.
 * @public
 */
export interface SkillOptions extends Surroundings {
  /** Folders that hold `ID/SKILL.md`; the first hit wins. Default: the hosts' project, then user folders. */
  readonly skillsRoots?: readonly string[] | undefined;
  /** A project whose skills come before the working folder's. A host runs in it. */
  readonly cwd?: string | undefined;
}

const PROJECT_FOLDERS = [".agents", ".claude", ".gemini", ".pi", ".github"];
const PACKAGED_FOLDERS = [".agent-src.uncondensed", "dist/agent-src"];

export function skillsRoots(options: SkillOptions): readonly string[] {
  if (options.skillsRoots) return options.skillsRoots;
  const [env, home, cwd] = [envOf(options), homeOf(options), options.cwd ?? "."];
  const projects = new Set([cwd, "."].flatMap(projectFolders));
  return [
    ...[...projects].flatMap((project) => PROJECT_FOLDERS.map((folder) => join(project, folder))),
    join(home, ".agents"),
    env.CLAUDE_CONFIG_DIR || join(home, ".claude"),
    env.CODEX_HOME || join(home, ".codex"),
    join(env.GEMINI_CLI_HOME || home, ".gemini"),
    env.PI_CODING_AGENT_DIR || join(home, ".pi", "agent"),
    env.COPILOT_HOME || join(home, ".copilot"),
    ...PACKAGED_FOLDERS.map((folder) => resolve(cwd, folder)),
    packageRoot() ?? [],
  ]
    .flat()
    .map((folder) => join(folder, "skills"))
    .filter(existsSync);
}
