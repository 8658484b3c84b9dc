// There is no header line: every conversation line names the session, and the first one its project.

import { basename, dirname } from "node:path";
import type { SessionFacts } from "../../format/reader";
import { asObject, asText, atTopLevel, firstOf } from "../../source/json";
import type { TranscriptFile } from "../../source/transcript-file";
import { forkOf, projectSlug, spawnedBy } from "../facts";

// Opening the resume picker, or quitting at once, leaves files of these lines alone. They name no session.
const STUB_LINE = /^[^{]*\{\s*"type":\s*"(?:summary|file-history-snapshot|attribution-snapshot)"/;

/** Lines that can be large, and that neither the header nor the title needs. */
export const BULKY_LINE: RegExp = atTopLevel(String.raw`"type":\s*"(?:api-request|progress|file-history)`);

/** `null` when the file is not Claude Code's. */
export function readHeader(file: TranscriptFile): { facts: SessionFacts; isSideChain: boolean } | null {
  let named: string | null = null;
  const first = firstOf(file.head(), (entry) => {
    const id = typeof entry.type === "string" ? asText(entry.sessionId) : null;
    named ??= id;
    return id && (asText(entry.cwd) || entry.type === "user") ? entry : null;
  });
  const sessionId = asText(first?.sessionId) ?? named ?? stubId(file);
  if (sessionId === null) return null;
  const isSideChain = first?.isSidechain === true;
  const agentId = isSideChain ? asText(first.agentId) : null;
  const cwd = asText(first?.cwd);
  const newCwd = agentId ? null : movedTo(file, cwd);
  const facts: SessionFacts = {
    nativeId: agentId ?? currentId(file, sessionId),
    cwd: newCwd ?? cwd,
    isMoved: newCwd !== null,
    startedAt: asText(first?.timestamp),
    version: asText(first?.version),
    parent: agentId ? spawnedBy(sessionId) : forkOf(asObject(first?.forkedFrom).sessionId),
    isSubagent: agentId !== null,
  };
  return { facts, isSideChain };
}

function stubId({ log, path }: TranscriptFile): string | null {
  for (const { lines } of log.forward(0)) {
    const head = lines[0]?.head;
    if (head !== undefined) return STUB_LINE.test(head) || BULKY_LINE.test(head) ? basename(path, ".jsonl") : null;
  }
  return null;
}

// Resuming in 1.x copied the old lines, old id and all, into a new file.
function currentId(file: TranscriptFile, firstId: string): string {
  const named = basename(file.path, ".jsonl");
  if (named === firstId) return firstId;
  return firstOf(file.tail('"sessionId"'), (entry) => asText(entry.sessionId)) === named ? named : firstId;
}

// `/cd` and entering a worktree also move the file, so one that is in its first project's folder has not moved.
function movedTo(file: TranscriptFile, cwd: string | null): string | null {
  if (cwd === null || basename(dirname(file.path)) === projectSlug(cwd)) return null;
  return firstOf(file.tail('Cwd"'), (entry) => (entry.type === "relocated" ? asText(entry.relocatedCwd) : null));
}
