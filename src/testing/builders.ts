import type { Citizen } from "../entwurf/record-schema";
import type { BuiltFile, Script } from "./script";
import {
  type Writer,
  writeAntigravity,
  writeClaude,
  writeCodex,
  writeCopilot,
  writeGemini,
  writeOmp,
  writePi,
} from "./writers";

/**
 * The harnesses that are built in.
 * @public
 */
export type Backend = "pi" | "omp" | "claude-code" | "codex" | "gemini" | "copilot" | "antigravity";

const WRITERS: Readonly<Record<Backend, Writer>> = {
  pi: writePi,
  omp: writeOmp,
  "claude-code": writeClaude,
  codex: writeCodex,
  gemini: writeGemini,
  copilot: writeCopilot,
  antigravity: writeAntigravity,
};
const DEFAULT_TIME = "2027-01-01T00:00:00.000Z";

/**
 * The files that a harness would have written for a script: the transcript, then its side files. Codex's index and
 * Antigravity's history are shared between sessions, so append those when you build several.
 * @public
 */
export function buildSession(backend: Backend, script: Script): [transcript: BuiltFile, ...sideFiles: BuiltFile[]] {
  return WRITERS[backend]({ ...script, model: script.model ?? "model-1", at: script.at ?? DEFAULT_TIME });
}

/**
 * A record of entwurf's store, with defaults for the keys that are left out.
 * @public
 */
export function buildRecord(fields: Pick<Citizen, "gardenId" | "nativeSessionId"> & Partial<Citizen>): BuiltFile {
  const defaults = {
    schemaVersion: 3,
    backend: "pi",
    cwd: "/",
    model: null,
    transcriptPath: null,
    createdAt: DEFAULT_TIME,
    recordUpdatedAt: DEFAULT_TIME,
  };
  return {
    path: `.pi/agent/meta-sessions/${fields.gardenId}.meta.json`,
    text: `${JSON.stringify({ ...defaults, ...fields }, null, 2)}\n`,
  };
}
