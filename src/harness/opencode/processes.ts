import { join } from "node:path";
import { writersOf } from "../../evidence/holders";
import { CLOCK_SLACK_MS } from "../../evidence/pid";
import type { Candidate, ProcessRules, Tie, Witness } from "../../evidence/rules";
import { resolved } from "../../evidence/sight";
import { asCount } from "../../source/json";
import type { Scope } from "../../system/scope";
import { folderOf, type MovableHome } from "../homes";
import { databasesIn, type Product } from "./product";
import { newestFirst, openStore, type Store } from "./store";

const STATE_HOME: MovableHome = { variable: "XDG_STATE_HOME", usual: join(".local", "state") };

/** Every running program holds the database, which says nothing of the session that it runs. */
export function processRulesOf(product: Product): ProcessRules {
  /** Version 2's service, if it alone writes the database. */
  async function serviceOf(path: string, witness: Witness): Promise<Candidate | null> {
    const { scope } = witness;
    // The file names its pid beside a password, so only its time is taken.
    const announced = scope.stat(join(folderOf(STATE_HOME, scope.system), product.backend, "service.json"));
    const [writer, rival] = announced ? await writersOf(path, witness) : [];
    if (!announced || !writer || rival || (await openStore(path, scope))?.layout.version !== 2) return null;
    const { status } = await witness.judge({ pid: writer.pid, markedMs: announced.modifiedMs });
    return status === "running" ? writer : null;
  }

  return {
    names: product.processNames,
    mayBeHeld,
    reattaches: (path, witness) =>
      witness.scope.once(`served ${path}`, async () => (await serviceOf(path, witness)) !== null),
    async ties(home, witness) {
      const { scope } = witness;
      const ties: Tie[] = [];
      for (const path of databasesIn(home, product, scope).filter((each) => mayBeHeld(each, scope))) {
        try {
          const store = await openStore(path, scope);
          const claims = store ? claimsIn(store) : [];
          const service = claims.length > 0 ? await serviceOf(path, witness) : null;
          if (service) ties.push(...tiesTo(service, claims));
        } catch {
          // Whoever reads the database says what is wrong with it.
          scope.throwIfAborted();
        }
      }
      return ties;
    },
  };
}

interface Claim {
  readonly nativeId: string;
  readonly writtenMs: number;
}

// SQLite makes this file for the first program that opens the database, and removes it after the last.
function mayBeHeld(path: string, scope: Scope): boolean {
  return scope.stat(`${resolved(path, scope)}-shm`) !== null;
}

/** The service marks a session in `time_suspended` while it runs a turn. A refused permission leaves the mark on. */
function claimsIn({ database, layout, columns }: Store): Claim[] {
  if (layout.version !== 2 || !columns.has("time_suspended")) return [];
  const isAborted = `SELECT iif(json_valid(data), data ->> '$.error.type' = 'aborted', 0) FROM session_message
    WHERE session_id = s.id ORDER BY ${newestFirst(layout)} LIMIT 1`;
  return database
    .query(
      `SELECT id, max(time_suspended, time_updated) AS written FROM session_v2 s
       WHERE time_suspended IS NOT NULL AND (${isAborted}) IS NOT 1`,
    )
    .map(({ id, written }) => ({ nativeId: String(id), writtenMs: asCount(written) }));
}

// An older mark is that of a service that was killed.
function tiesTo({ pid, startedMs }: Candidate, claims: readonly Claim[]): Tie[] {
  return claims
    .filter(({ writtenMs }) => startedMs !== null && startedMs <= writtenMs + CLOCK_SLACK_MS)
    .map(({ nativeId }) => ({
      kind: "open-file",
      nativeId,
      status: "running",
      pid,
      reattaches: true,
      isPartial: true,
    }));
}
