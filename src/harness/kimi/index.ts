import { FileReader, type FileSession } from "../../format/file-reader";
import type { Parent, Reader } from "../../format/reader";
import { ancestor } from "../../source/folders";
import { asObject, asText, firstOf, toIso } from "../../source/json";
import type { TranscriptFile } from "../../source/transcript-file";
import type { Scope } from "../../system/scope";
import { firstEntry, forkOf, spawnedBy } from "../facts";
import { envPrefix, KIMI_HOME } from "../homes";
import {
  type Agent,
  agentAt,
  idOf,
  MAIN_AGENT,
  parentOf,
  readState,
  sessionFolders,
  subagentsIn,
  wireOf,
} from "./folder";
import { kimiGrammar } from "./grammar";
import { kimiProcesses } from "./processes";

export const kimi: Reader = new FileReader({
  backend: "kimi",
  *find(home, scope) {
    for (const folder of sessionFolders(home, scope)) yield wireOf({ folder, name: MAIN_AGENT });
  },
  open,
  idInPath(path) {
    const agent = agentAt(path);
    return agent && idOf(agent);
  },
  children(path, _nativeId, scope) {
    const parent = agentAt(path);
    if (!parent) return [];
    return subagentsIn(parent.folder, scope)
      .filter((agent) => parentOf(agent, scope) === parent.name)
      .map(wireOf);
  },
  *findSubagents(home, scope) {
    for (const folder of sessionFolders(home, scope)) yield* subagentsIn(folder, scope).map(wireOf);
  },
  processes: kimiProcesses,
  usage: () => import("./usage"),
  resume: (nativeId, path, scope) => [...envPrefix(KIMI_HOME, ancestor(path, 6), scope), "kimi", "-r", nativeId],
});

function open(file: TranscriptFile, scope: Scope): FileSession | null {
  const agent = agentAt(file.path);
  if (!agent) return null;
  const header = firstEntry(file);
  const protocol = header.type === "metadata" ? asText(header.protocol_version) : null;
  if (protocol === null) return null;
  const state = readState(agent.folder, scope);
  const isSubagent = agent.name !== MAIN_AGENT;
  return {
    facts: {
      nativeId: idOf(agent),
      cwd: asText(state.cwd) ?? asText(state.workDir) ?? disclosedCwd(file),
      // A fork copies the header.
      startedAt: (isSubagent ? null : toIso(state.createdAt)) ?? toIso(header.created_at),
      parent: parentIn(agent, scope),
      isSubagent,
      isArchived: state.archived === true,
    },
    body: () => ({ log: file.log, grammar: kimiGrammar(protocol) }),
    title: () => (isSubagent ? null : asText(state.title)),
  };
}

function parentIn(agent: Agent, scope: Scope): Parent | null {
  if (agent.name !== MAIN_AGENT) return spawnedBy(idOf({ ...agent, name: parentOf(agent, scope) }));
  return forkOf(readState(agent.folder, scope).forkedFrom);
}

function disclosedCwd(file: TranscriptFile): string | null {
  return firstOf(file.head(), ({ environmentDisclosure }) => asText(asObject(environmentDisclosure).cwd));
}
