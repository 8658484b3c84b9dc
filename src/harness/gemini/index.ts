import { basename, dirname, join } from "node:path";
import { FileReader, type FileSession } from "../../format/file-reader";
import type { Reader } from "../../format/reader";
import { ancestor, filesIn, filesInOptional, foldersIn } from "../../source/folders";
import { asObject, asObjects, asText, firstOf, parseEntry } from "../../source/json";
import type { TranscriptFile } from "../../source/transcript-file";
import type { Scope } from "../../system/scope";
import { envPrefix, GEMINI_USER_HOME } from "../homes";
import { geminiGrammar, takenBackEnding } from "./decode";
import { geminiProcesses } from "./processes";

const CHAT = /\.jsonl?$/;

export const gemini: Reader = new FileReader({
  backend: "gemini",
  *find(home, scope) {
    for (const project of foldersIn(scope, join(home, "tmp"))) yield* filesIn(scope, join(project.path, "chats"), CHAT);
  },
  open,
  idInPath: (path) => /[\\/]session-[^\\/]*-([0-9a-f]{8})\.jsonl?$/.exec(path)?.[1] ?? null,
  children: (path, nativeId, scope) =>
    /^[\w-]+$/.test(nativeId) ? filesInOptional(scope, join(dirname(path), nativeId), CHAT) : [],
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
  resume(nativeId, path, { system }) {
    const home = /^(.+)[\\/]\.gemini[\\/]tmp[\\/]/.exec(path)?.[1];
    return [...envPrefix(GEMINI_USER_HOME, home, system), "gemini", "--resume", nativeId];
  },
});

// Before 0.39 a session was one JSON document: the header's keys, and `messages`.
function toLines(bytes: Uint8Array): Uint8Array {
  const { messages, ...header } = parseEntry(new TextDecoder().decode(bytes));
  return Buffer.from([header, ...asObjects(messages)].map((entry) => `${JSON.stringify(entry)}\n`).join(""));
}

async function open(file: TranscriptFile, scope: Scope): Promise<FileSession | null> {
  const header = firstOf(file.head(), (entry) => entry) ?? {};
  const nativeId = asText(header.sessionId);
  const hash = asText(header.projectHash);
  if (nativeId === null || hash === null) return null;
  const isNested = basename(ancestor(file.path, 2)) === "chats";
  const isSubagent = isNested || header.kind === "subagent";
  const summary = (reach: number): Promise<string | null> =>
    file.findLast('"summary"', reach, ({ $set }) => asText(asObject($set).summary));
  return {
    facts: {
      nativeId,
      cwd: await projectRoot(ancestor(file.path, isNested ? 3 : 2), hash, scope),
      startedAt: asText(header.startTime),
      parent: isNested ? { id: basename(dirname(file.path)), evidence: "subagent" } : null,
      isSubagent,
    },
    body: () => ({ log: file.log, grammar: geminiGrammar }),
    // A subagent's summary is its result.
    title: async (reach) => (isSubagent ? null : ((await summary(reach)) ?? asText(header.summary))),
    status: () => takenBackEnding(file.tail("{")),
  };
}

// The transcript holds only the SHA-256 of its cwd.
function projectRoot(project: string, hash: string, scope: Scope): Promise<string | null> {
  return scope.once(`${project} ${hash}`, async () => {
    const marked = scope.readText(join(project, ".project_root"))?.trim();
    if (marked) return marked;
    const registry = join(ancestor(project, 2), "projects.json");
    const slugs = scope.once(registry, () => asObject(parseEntry(scope.readText(registry)).projects));
    const { createHash } = await import("node:crypto");
    const isProject = (cwd: string): boolean =>
      slugs[cwd] === basename(project) || createHash("sha256").update(cwd).digest("hex") === hash;
    return Object.keys(slugs).find(isProject) ?? null;
  });
}
