import { join } from "node:path";
import type { Scope } from "../../system/scope";
import type { ProcessClaim } from "../harness";
import { asText, type Entry, MALFORMED, parseEntry } from "../json";
import { filesInOptional } from "../layout";
import { asPid, judgePid } from "../pid";

// The `<pid>.<hash>.key` files beside these are credentials.
const PID_FILE = /^\d+\.json$/;

/** Judges `sessions/<pid>.json`, which exists from start-up and outlives a SIGKILL. */
export function* claudeClaims(home: string, scope: Scope): Generator<ProcessClaim> {
  const { system } = scope;
  for (const path of filesInOptional(scope, join(home, "sessions"), PID_FILE)) {
    const text = scope.readText(path);
    const writtenMs = scope.stat(path)?.modifiedMs;
    if (text === null || writtenMs === undefined) continue;
    const file = parseEntry(text);
    const pid = asPid(file.pid);
    const nativeId = asText(file.sessionId);
    if (pid === null || nativeId === null) {
      scope.report("unrecognised", path, file === MALFORMED ? "not JSON" : "names no pid and session");
      continue;
    }
    const domain = asText(file.pidDomain);
    const isElsewhere = domain !== null && domain !== scope.once("pid domain", () => system.pidDomain());
    const ticks = typeof file.procStart === "number" ? String(file.procStart) : asText(file.procStart);
    const evidence = isElsewhere ? { status: "unknown" as const, pid } : judgePid(system, pid, writtenMs, ticks);
    yield { ...evidence, nativeId, says: says(file), cwd: asText(file.cwd) };
  }
}

function says({ status, waitingFor }: Entry): "blocked" | "idle" | null {
  // `shell` is idle with a background shell. `dialog open` is the user's own menu, such as `/model`.
  if (status === "idle" || status === "shell") return "idle";
  const isBlocked = status === "waiting" && /permission|input|approv/.test(asText(waitingFor) ?? "");
  return isBlocked ? "blocked" : null;
}
