import { basename, dirname, join } from "node:path";
import type { FileSession } from "../../format/file-reader";
import type { Reader } from "../../format/reader";
import { ancestor, filesIn, filesInOptional, foldersIn } from "../../source/folders";
import { asObject, asObjects, asText, parseEntry } from "../../source/json";
import type { TranscriptFile } from "../../source/transcript-file";
import type { Scope } from "../../system/scope";
import { firstEntry, spawnedBy } from "../facts";
import { envPrefix, GEMINI_USER_HOME } from "../homes";
import { geminiGrammar } from "./grammar";
import { geminiProcesses } from "./processes";
import { projectRoot } from "./project";
import { GeminiReader, idInPath } from "./subagents";

const CHAT = /\.jsonl?$/;
const HOME_IN_PATH = /^(.+?)([\\/]\.cache)?[\\/]\.gemini[\\/]tmp[\\/]/;
const SAFE_ID = /^[\w-]+$/;

export const gemini: Reader = new GeminiReader({
  backend: "gemini",
  *find(home, scope) {
    for (const project of foldersIn(scope, join(home, "tmp"))) yield* filesIn(scope, join(project.path, "chats"), CHAT);
  },
  open,
  idInPath,
  children: (path, nativeId, scope) =>
    SAFE_ID.test(nativeId) ? filesInOptional(scope, join(dirname(path), nativeId), CHAT) : [],
  // Resuming a `.json` session adds a `.jsonl` twin.
  newestFileWins: true,
  packed: { suffix: ".json", unpack: toLines },
  processes: geminiProcesses,
  usage: () => import("./usage"),
  *findSubagents(home, scope) {
    for (const project of foldersIn(scope, join(home, "tmp"))) {
      for (const parent of foldersIn(scope, join(project.path, "chats"))) yield* filesIn(scope, parent.path, CHAT);
    }
  },
  resume(nativeId, path, scope) {
    const [, home, sandbox] = HOME_IN_PATH.exec(path) ?? [];
    const flags = sandbox ? ["--sandbox"] : [];
    return [...envPrefix(GEMINI_USER_HOME, home, scope), "gemini", ...flags, "--resume", nativeId];
  },
});

// Before 0.39 a session was one JSON document: the header's keys, and `messages`.
function toLines(bytes: Uint8Array): Uint8Array {
  const { messages, ...header } = parseEntry(new TextDecoder().decode(bytes));
  return Buffer.from([header, ...asObjects(messages)].map((entry) => `${JSON.stringify(entry)}\n`).join(""));
}

async function open(file: TranscriptFile, scope: Scope): Promise<FileSession | null> {
  const header = firstEntry(file);
  const sessionId = asText(header.sessionId);
  const hash = asText(header.projectHash);
  if (sessionId === null || hash === null) return null;
  const isNested = basename(ancestor(file.path, 2)) === "chats";
  // Early versions put a subagent's file beside its parent's, under the same id.
  const isBesideParent = !isNested && header.kind === "subagent" && basename(file.path).startsWith("session-");
  const parentId = isNested ? basename(dirname(file.path)) : isBesideParent ? sessionId : null;
  const isSubagent = isNested || header.kind === "subagent";
  const project = ancestor(file.path, isNested ? 3 : 2);
  const readPlan = (name: string): string | null =>
    SAFE_ID.test(sessionId) ? scope.readText(join(project, sessionId, "plans", basename(name))) : null;
  const summary = (reach: number): Promise<string | null> =>
    file.findLast('"summary"', reach, ({ $set }) => asText(asObject($set).summary));
  return {
    facts: {
      nativeId: isBesideParent ? basename(file.path).replace(CHAT, "") : sessionId,
      cwd: await projectRoot(project, hash, scope),
      startedAt: asText(header.startTime),
      parent: spawnedBy(parentId),
      isSubagent,
    },
    body: () => ({ log: file.log, grammar: geminiGrammar({ author: isSubagent ? "agent" : "person", readPlan }) }),
    // A subagent's summary is its result.
    title: async (reach) => (isSubagent ? null : ((await summary(reach)) ?? asText(header.summary))),
  };
}
