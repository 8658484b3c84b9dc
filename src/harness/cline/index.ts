import { basename, dirname } from "node:path";
import { FileReader, type FileSession } from "../../format/file-reader";
import type { Reader, SessionFacts } from "../../format/reader";
import { ancestor, filesIn, foldersIn } from "../../source/folders";
import { asObject, asObjects, asText, type Entry, NOTHING, toIso } from "../../source/json";
import type { TranscriptFile } from "../../source/transcript-file";
import type { CallScope, Scope } from "../../system/scope";
import { forkOf, spawnedBy } from "../facts";
import { clineHome } from "../homes";
import { ClineConversation } from "./conversation";
import { type Document, fileIn, isLead, MESSAGES, mayBeInWriting, readSide } from "./files";
import { clineProcesses } from "./processes";

export const cline: Reader = new FileReader({
  backend: "cline",
  *find(home, scope) {
    for (const { path } of foldersIn(scope, home)) yield fileIn(path, MESSAGES);
  },
  open,
  idInPath: (path) => (isLead(path) ? basename(path, MESSAGES) : null),
  children: (path, _nativeId, scope) => (isLead(path) ? subagentsIn(dirname(path), scope) : []),
  *findSubagents(home, scope) {
    for (const { path } of foldersIn(scope, home)) yield* subagentsIn(path, scope);
  },
  processes: clineProcesses,
  usage: () => import("./usage"),
  resume(nativeId, path, { system }) {
    const home = ancestor(path, 2);
    // The index of sessions lies beside their folder, and must move with it.
    const moved = basename(home) === "sessions" ? `CLINE_DATA_DIR=${dirname(home)}` : `CLINE_SESSION_DATA_DIR=${home}`;
    return [...(home === clineHome(system) ? [] : ["env", moved]), "cline", "--id", nativeId];
  },
});

function subagentsIn(folder: string, scope: Scope): string[] {
  return [...filesIn(scope, folder, /\.messages\.json$/)].filter((path) => !isLead(path));
}

async function open({ path, stat }: TranscriptFile, scope: CallScope): Promise<FileSession | null> {
  if (!path.endsWith(MESSAGES)) return null;
  // Read before the messages, which Cline writes first: so a status at rest is never newer than they are.
  const manifest = await readSide(fileIn(dirname(path), ".json"), scope);
  const known = manifest?.content ?? NOTHING;
  const conversation = new ClineConversation(path, manifest, scope);
  // A session's place names it, so that it has a row whatever state its messages are in.
  const facts = isLead(path)
    ? leadFacts(basename(path, MESSAGES), known)
    : manifest
      ? subagentFacts(path, known, await conversation.document().catch(() => null))
      : copyFacts((await conversation.document()).content);
  if (!facts) return null;
  return {
    facts,
    isAllInFile: !mayBeInWriting(stat, scope),
    body: () => conversation.body(facts.isSubagent ? "agent" : "person"),
    title: () => (isLead(path) ? asText(asObject(known.metadata).title) : null),
    status: () => conversation.status(),
  };
}

function leadFacts(nativeId: string, { cwd, started_at, metadata }: Entry): SessionFacts {
  const { git, fork } = asObject(metadata);
  return {
    nativeId,
    cwd: asText(cwd),
    startedAt: asText(started_at),
    branch: asText(asObject(git).branch),
    parent: forkOf(asObject(fork).forkedFromSessionId),
  };
}

/** A subagent has no manifest of its own. A teammate's file is named `AGENT__TASK`. */
function subagentFacts(path: string, manifest: Entry, document: Document | null): SessionFacts {
  const [leadId, name] = [basename(dirname(path)), basename(path, MESSAGES)];
  const { sessionId, messages, updated_at } = document?.content ?? NOTHING;
  return {
    ...leadFacts(asText(sessionId) ?? `${leadId}__${name.includes("__") ? "teamtask__" : ""}${name}`, manifest),
    startedAt: toIso(asObjects(messages)[0]?.ts ?? updated_at),
    parent: spawnedBy(leadId),
    isSubagent: true,
  };
}

/** For messages that have no manifest beside them. */
function copyFacts({ sessionId, origin, messages }: Entry): SessionFacts | null {
  const nativeId = asText(sessionId);
  if (nativeId === null || !Array.isArray(messages)) return null;
  const parent = spawnedBy(asObject(origin).parentThreadId);
  return { nativeId, cwd: null, startedAt: toIso(asObject(messages[0]).ts), parent, isSubagent: parent !== null };
}
