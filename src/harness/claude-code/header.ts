// There is no header line: every conversation line names the session, and the first one its project.
import { basename, dirname } from "node:path";
import type { Parent, SessionFacts } from "../../format/reader";
import { asObject, asText, type Entry, firstOf } from "../../source/json";
import type { TranscriptFile } from "../../source/transcript-file";
import { DETAIL_BYTES } from "../../system/limits";

// Opening the resume picker, or quitting at once, leaves files of these lines alone. They name no session.
const STUB_LINE = /^[^{]*\{\s*"type":\s*"(?:summary|file-history-snapshot|attribution-snapshot)"/;
// The harness writes its notes on a session again and again, to keep them this near the end.
const NOTES_BYTES = 64 * 1024;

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
  const facts: SessionFacts = {
    nativeId: agentId ?? currentId(file, sessionId),
    cwd: (agentId ? null : movedTo(file, cwd)) ?? cwd,
    startedAt: asText(first?.timestamp),
    version: asText(first?.version),
    parent: agentId ? { id: sessionId, evidence: "subagent" } : forkedFrom(first),
    isSubagent: agentId !== null,
  };
  return { facts, isSideChain };
}

/** The name that the person gave, else the generated one. */
export async function readTitle(file: TranscriptFile, nativeId: string, reach: number): Promise<string | null> {
  let generated: string | null = null;
  const hasNotes =
    reach > DETAIL_BYTES && firstOf(file.tail('"last-prompt"', NOTES_BYTES), (entry) => asText(entry.lastPrompt));
  const pick = ({ type, sessionId = nativeId, aiTitle, customTitle }: Entry): string | null => {
    // `/rename` has been known to write into another session's file.
    if (sessionId !== nativeId) return null;
    if (type === "ai-title") generated ??= asText(aiTitle);
    return type === "custom-title" ? asText(customTitle) : null;
  };
  return (await file.findLast('-title"', hasNotes ? DETAIL_BYTES : reach, pick)) ?? generated;
}

function stubId({ log, path }: TranscriptFile): string | null {
  for (const { lines } of log.forward(0)) {
    if (lines[0]) return STUB_LINE.test(lines[0].head) ? basename(path, ".jsonl") : null;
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
  if (cwd === null || basename(dirname(file.path)) === cwd.replace(/[^a-zA-Z0-9]/g, "-")) return null;
  return firstOf(file.tail('"relocatedCwd"'), (entry) =>
    entry.type === "relocated" ? asText(entry.relocatedCwd) : null,
  );
}

function forkedFrom(first: Entry | null): Parent | null {
  const id = asText(asObject(first?.forkedFrom).sessionId);
  return id ? { id, evidence: "fork" } : null;
}
