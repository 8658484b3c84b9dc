// Where each program keeps its state, and the variables that move it.
import { join, resolve } from "node:path";
import { foldersIn } from "../source/folders";
import { asText, parseEntry } from "../source/json";
import { absolute, pathFromEnv, piAgentFolder, type Surroundings } from "../system/paths";
import type { Scope } from "../system/scope";

/** A folder that one variable can move. */
export interface MovableHome {
  readonly variable: string;
  /** Under the user's home folder. */
  readonly usual: string;
}

export const CLAUDE_HOME: MovableHome = { variable: "CLAUDE_CONFIG_DIR", usual: ".claude" };
export const CODEX_HOME: MovableHome = { variable: "CODEX_HOME", usual: ".codex" };
export const COPILOT_HOME: MovableHome = { variable: "COPILOT_HOME", usual: ".copilot" };
export const KIMI_HOME: MovableHome = { variable: "KIMI_CODE_HOME", usual: ".kimi-code" };
const QWEN_HOME: MovableHome = { variable: "QWEN_HOME", usual: ".qwen" };
const CLINE_HOME: MovableHome = { variable: "CLINE_DIR", usual: ".cline" };
/** The folder that holds `.gemini`. */
export const GEMINI_USER_HOME: MovableHome = { variable: "GEMINI_CLI_HOME", usual: "" };
const DATA_HOME: MovableHome = { variable: "XDG_DATA_HOME", usual: join(".local", "share") };

export function folderOf({ variable, usual }: MovableHome, system: Surroundings): string {
  return pathFromEnv(system, variable) ?? join(system.home(), usual);
}

/** The words before a command that make its program use `folder`, where it would choose another here. */
export function envPrefix(home: MovableHome, folder: string | undefined, scope: Scope): string[] {
  const usual = scope.once(`the folder by ${home.variable}`, () => folderOf(home, scope.system));
  return folder === undefined || folder === usual ? [] : ["env", `${home.variable}=${folder}`];
}

export function geminiHome(system: Surroundings): string {
  return join(folderOf(GEMINI_USER_HOME, system), ".gemini");
}

/** In its macOS sandbox, Gemini writes under `.cache`. */
export function geminiHomes(scope: Scope): string[] {
  const sandboxed = join(folderOf(GEMINI_USER_HOME, scope.system), ".cache", ".gemini");
  return [geminiHome(scope.system), ...(scope.stat(sandboxed) ? [sandboxed] : [])];
}

/** The folder that Qwen Code writes to comes first. A setting can move it too, but that file holds keys. */
export function qwenHomes(system: Surroundings): string[] {
  const moved = pathFromEnv(system, "QWEN_RUNTIME_DIR");
  return [...(moved ? [moved] : []), folderOf(QWEN_HOME, system)];
}

/** The folder that holds a folder for each session. */
export function clineHome(system: Surroundings): string {
  const data = pathFromEnv(system, "CLINE_DATA_DIR") ?? join(folderOf(CLINE_HOME, system), "data");
  return pathFromEnv(system, "CLINE_SESSION_DATA_DIR") ?? join(data, "sessions");
}

export function antigravityHomes({ system }: Scope): string[] {
  return ["antigravity-cli", "antigravity", "antigravity-ide"].map((name) => join(system.home(), ".gemini", name));
}

/** pi's agent folder, then the folders to which its sessions have been moved. */
export function piHomes(scope: Scope): string[] {
  const agent = piAgentFolder(scope.system);
  const setting = asText(parseEntry(scope.readText(join(agent, "settings.json"))).sessionDir);
  const moved = [pathFromEnv(scope.system, "PI_CODING_AGENT_SESSION_DIR"), setting && absolute(scope.system, setting)];
  return [agent, ...moved.filter((folder) => folder !== null)];
}

export function ompHomes(scope: Scope): string[] {
  const { system } = scope;
  // PI_CONFIG_DIR is a name under the home folder.
  const configured = system.env.PI_CONFIG_DIR;
  const config =
    configured && /^[/~]/.test(configured) ? absolute(system, configured) : join(system.home(), configured || ".omp");
  const withProfiles = (root: string): string[] =>
    scope.stat(root) ? [root, ...foldersIn(scope, join(root, "profiles")).map(({ path }) => path)] : [];
  const agents = [...new Set([config, ...withProfiles(config)])].map((root) => join(root, "agent"));
  const dataHomes = withProfiles(join(folderOf(DATA_HOME, system), "omp"))
    .flatMap((root) => [join(root, "sessions"), join(root, "agent")])
    .filter((home) => scope.stat(home));
  const moved = pathFromEnv(system, "PI_CODING_AGENT_DIR");
  return [...agents, ...dataHomes, ...(moved ? [moved] : [])];
}

/** The programs that keep every session in one database. */
export type DatabaseProgram = "opencode" | "kilo";

export function databaseVariable(program: DatabaseProgram): string {
  return `${program.toUpperCase()}_DB`;
}

/** The database that the program would use here. */
export function databaseOf(program: DatabaseProgram, system: Surroundings): string {
  const moved = system.env[databaseVariable(program)];
  return resolve(folderOf(DATA_HOME, system), program, moved && moved !== ":memory:" ? moved : `${program}.db`);
}

/** The program's folder, then the database that its variable names. */
export function databaseHomes(program: DatabaseProgram, system: Surroundings): string[] {
  const folder = join(folderOf(DATA_HOME, system), program);
  const database = databaseOf(program, system);
  return database === join(folder, `${program}.db`) ? [folder] : [folder, database];
}
