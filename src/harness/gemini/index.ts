import { basename, dirname, join } from "node:path";
import type { Scope } from "../../system/scope";
import type { Harness, Header, TranscriptSource } from "../harness";
import { asObject, asObjects, asText, firstOf, parseEntry } from "../json";
import { ancestor, envPrefix, filesIn, filesInOptional, foldersIn, homeFromEnv } from "../layout";
import { decodeGemini } from "./decode";

const CHAT = /\.jsonl?$/;

const userHome = (scope: Scope): string => homeFromEnv(scope, "GEMINI_CLI_HOME", "");

export const gemini: Harness = {
  backend: "gemini",
  homes: (scope) => [join(userHome(scope), ".gemini")],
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
  resume(nativeId, path, scope) {
    const home = /^(.+)[\\/]\.gemini[\\/]tmp[\\/]/.exec(path)?.[1];
    return [...envPrefix("GEMINI_CLI_HOME", home, userHome(scope)), "gemini", "--resume", nativeId];
  },
};

// Before 0.39 a session was one JSON document: the header's keys, and `messages`.
function toLines(bytes: Uint8Array): Uint8Array {
  const { messages, ...header } = parseEntry(new TextDecoder().decode(bytes));
  return Buffer.from([header, ...asObjects(messages)].map((entry) => `${JSON.stringify(entry)}\n`).join(""));
}

async function open(source: TranscriptSource, scope: Scope): Promise<Header | null> {
  const header = firstOf(source.head(), (entry) => entry) ?? {};
  const nativeId = asText(header.sessionId);
  const hash = asText(header.projectHash);
  if (nativeId === null || hash === null) return null;
  const isNested = basename(ancestor(source.path, 2)) === "chats";
  const isSubagent = isNested || header.kind === "subagent";
  const summary = (): string | null => firstOf(source.tail('"summary"'), ({ $set }) => asText(asObject($set).summary));
  return {
    nativeId,
    cwd: await projectRoot(ancestor(source.path, isNested ? 3 : 2), hash, scope),
    startedAt: asText(header.startTime),
    parent: isNested ? { id: basename(dirname(source.path)), evidence: "subagent" } : null,
    isSubagent,
    decode: decodeGemini,
    // A subagent's summary is its result.
    title: () => (isSubagent ? null : (summary() ?? asText(header.summary))),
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
