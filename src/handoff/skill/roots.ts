import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { CLAUDE_HOME, CODEX_HOME, COPILOT_HOME, folderOf, geminiHome } from "../../harness/homes";
import { piAgentFolder } from "../../system/paths";
import { packageRoot } from "../package-root";
import { placeOf, projectFolders, type Surroundings } from "../surroundings";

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
  const place = placeOf(options);
  const cwd = options.cwd ?? ".";
  const projects = new Set([cwd, "."].flatMap(projectFolders));
  return [
    ...[...projects].flatMap((project) => PROJECT_FOLDERS.map((folder) => join(project, folder))),
    join(place.home(), ".agents"),
    folderOf(CLAUDE_HOME, place),
    folderOf(CODEX_HOME, place),
    geminiHome(place),
    piAgentFolder(place),
    folderOf(COPILOT_HOME, place),
    ...PACKAGED_FOLDERS.map((folder) => resolve(cwd, folder)),
    packageRoot() ?? [],
  ]
    .flat()
    .map((folder) => join(folder, "skills"))
    .filter(existsSync);
}
