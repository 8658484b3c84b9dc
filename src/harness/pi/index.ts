import { join, sep } from "node:path";
import { absolute, pathFromEnv, piAgentFolder } from "../../system/paths";
import type { Scope } from "../../system/scope";
import type { Harness } from "../harness";
import { asText, parseEntry } from "../json";
import { filesIn, filesInOptional, foldersIn } from "../layout";
import { idInPiPath, openPi } from "./header";

const TRANSCRIPT = /\.jsonl$/;

const grammar = {
  open: openPi,
  idInPath: idInPiPath,
  // A home is an agent folder, or a folder of sessions with or without one folder per project.
  *find(home: string, scope: Scope): Generator<string> {
    const sessions = join(home, "sessions");
    const isAgentFolder = scope.stat(sessions) !== null || home.endsWith(`${sep}agent`);
    for (const { name, path, kind } of scope.list(isAgentFolder ? sessions : home)) {
      if (kind !== "directory") {
        if (TRANSCRIPT.test(name)) yield path;
      } else if (!idInPiPath(`${name}.jsonl`)) yield* filesIn(scope, path, TRANSCRIPT);
    }
  },
};

export const pi: Harness = {
  ...grammar,
  backend: "pi",
  homes(scope) {
    const agent = piAgentFolder(scope.system);
    const setting = asText(parseEntry(scope.readText(join(agent, "settings.json"))).sessionDir);
    const moved = [
      pathFromEnv(scope.system, "PI_CODING_AGENT_SESSION_DIR"),
      setting && absolute(scope.system, setting),
    ];
    return [agent, ...moved.filter((folder) => folder !== null)];
  },
  // pi looks for an id only in its own session folder.
  resume(nativeId, path, { system }) {
    return ["pi", "--session", path.startsWith(join(piAgentFolder(system), "sessions", sep)) ? nativeId : path];
  },
};

export const omp: Harness = {
  ...grammar,
  backend: "omp",
  homes(scope) {
    const { system } = scope;
    // PI_CONFIG_DIR is a name under the home folder.
    const configured = system.env.PI_CONFIG_DIR;
    const config =
      configured && /^[/~]/.test(configured) ? absolute(system, configured) : join(system.home(), configured || ".omp");
    const data = join(pathFromEnv(system, "XDG_DATA_HOME") ?? join(system.home(), ".local", "share"), "omp");
    const profiles = (root: string): string[] =>
      scope.stat(root) ? foldersIn(scope, join(root, "profiles")).map(({ path }) => path) : [];
    const agents = [config, ...profiles(config)].map((root) => join(root, "agent"));
    const moved = pathFromEnv(system, "PI_CODING_AGENT_DIR");
    const dataHomes = [data, ...profiles(data)].flatMap((root) => [join(root, "sessions"), join(root, "agent")]);
    return [...agents, ...dataHomes.filter((home) => scope.stat(home)), ...(moved ? [moved] : [])];
  },
  children: (path, _nativeId, scope) => filesInOptional(scope, path.replace(TRANSCRIPT, ""), TRANSCRIPT),
  resume(nativeId, path) {
    const profile = /[\\/]profiles[\\/]([^\\/]+)[\\/](?:agent[\\/])?sessions[\\/]/.exec(path)?.[1];
    return ["omp", ...(profile ? ["--profile", profile] : []), "--resume", nativeId];
  },
};
