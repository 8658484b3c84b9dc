import { join } from "node:path";
import { asPid } from "../../evidence/pid";
import type { ProcessRules, Tie, Witness } from "../../evidence/rules";
import { filesInOptional } from "../../source/folders";
import { asText, type Entry, MALFORMED, parseEntry } from "../../source/json";

// The `<pid>.<hash>.key` files beside these are credentials.
const PID_FILE = /^\d+\.json$/;

/** `sessions/<pid>.json` exists from start-up. It goes on exit, SIGTERM and SIGHUP, and outlives a SIGKILL. */
export const claudeProcesses: ProcessRules = {
  names: ["claude", "@anthropic-ai/claude-code", "@anthropic-ai/claude-agent-sdk"],
  async ties(home, witness) {
    const paths = filesInOptional(witness.scope, join(home, "sessions"), PID_FILE);
    const ties = await Promise.all(paths.map((path) => tieIn(path, witness)));
    return ties.filter((tie) => tie !== null);
  },
  marksAll: (home, scope) => scope.stat(join(home, "sessions"))?.kind === "directory",
  // Up to 2.1.204 at least, the file went on naming the old session after `/clear`.
  marksSince: "2.1.257",
};

async function tieIn(path: string, witness: Witness): Promise<Tie | null> {
  const { scope } = witness;
  const text = scope.readText(path);
  const markedMs = scope.stat(path)?.modifiedMs;
  if (text === null || markedMs === undefined) return null;
  const file = parseEntry(text);
  const pid = asPid(file.pid);
  const nativeId = asText(file.sessionId);
  if (pid === null || nativeId === null) {
    scope.report("unrecognised", path, file === MALFORMED ? "not JSON" : "names no pid and session");
    return null;
  }
  const tie = { kind: "pid-file", nativeId, markedMs, says: says(file), cwd: asText(file.cwd) } as const;
  const domain = asText(file.pidDomain);
  if (domain !== null && domain !== scope.once("pid domain", () => scope.system.pidDomain())) {
    return { ...tie, status: "unknown", pid, isElsewhere: true };
  }
  const start = typeof file.procStart === "number" ? String(file.procStart) : asText(file.procStart);
  return { ...tie, ...(await witness.judge({ pid, markedMs, start })) };
}

function says({ status, waitingFor }: Entry): "blocked" | "idle" | "busy" | null {
  // `shell` is idle with a background shell.
  if (status === "idle" || status === "shell") return "idle";
  if (status === "busy") return "busy";
  // `dialog open` is the user's own menu, such as `/model`.
  return status === "waiting" && waitingFor !== "dialog open" ? "blocked" : null;
}
