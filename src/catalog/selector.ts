import { err, ok, type Result } from "neverthrow";
import type { StoreFailure } from "../entwurf/certify";
import type { Citizen } from "../entwurf/record-schema";
import type { Roster } from "../entwurf/roster";
import type { OpenSession } from "../evidence/presence";
import type { Failure } from "../failure";
import type { SessionRef } from "../format/reader";
import { absolute } from "../system/paths";
import type { CallScope } from "../system/scope";
import { IdLookup } from "./by-id";
import type { Catalog } from "./catalog";

/**
 * A selector that names no session, or several. Each of the `candidates` is a selector for just one.
 * @public
 */
export type SelectorFailure =
  Failure<"not-found"> | (Failure<"ambiguous"> & { readonly candidates: readonly string[] }) | StoreFailure;

/** What a selector names. */
export type Target =
  | { readonly kind: "citizen"; readonly citizen: Citizen }
  | { readonly kind: "session"; readonly ref: SessionRef }
  | { readonly kind: "path"; readonly path: string }
  | { readonly kind: "process"; readonly backend: string; readonly open: OpenSession };

interface Match {
  readonly id: string;
  readonly label: string;
  readonly target: Target;
}

const PATH_LIKE = /[\\/]|\.(?:jsonl?|zst)$/;

/** Resolves a garden id, its suffix, a native id or a prefix of one, or a path. It never picks among rivals. */
export async function select(
  selector: string,
  catalog: Catalog,
  roster: Roster,
): Promise<Result<Target, SelectorFailure>> {
  const { scope } = catalog;
  if (PATH_LIKE.test(selector)) return byPath(absolute(scope.system, selector), roster, scope);
  const wanted = selector.trim().toLowerCase();
  const citizens = roster.named(wanted);
  if (citizens?.isErr()) return err(citizens.error);
  if (citizens?.isOk() && citizens.value.length > 0) return choose(selector, citizens.value.map(citizenMatch));

  // A garden id without a record may still be a native id: early sessions had it in their header.
  const lookup = scope.once("id lookup", () => new IdLookup(catalog));
  const matches = wanted ? await byNativeId(wanted, roster, lookup) : [];
  const exact = matches.filter(({ id }) => id.toLowerCase() === wanted);
  if (matches.length) return choose(selector, exact.length ? exact : matches);
  if (citizens && roster.failure) return err(roster.failure);
  const path = absolute(scope.system, selector);
  if (!citizens && scope.stat(path)?.kind === "file") return byPath(path, roster, scope);
  const { diagnostics } = lookup;
  const [unread] = diagnostics;
  const doubt = unread ? `; ${diagnostics.length} could not be read, such as ${unread.path}: ${unread.message}` : "";
  return err({ reason: "not-found", message: `no session matches "${selector}"${doubt}` });
}

// The one record that claims a path is its gate. Two are no owner at all.
function byPath(path: string, roster: Roster, scope: CallScope): Result<Target, SelectorFailure> {
  if (!scope.stat(path) && !scope.diagnostics.some((each) => each.path === path))
    return err({ reason: "not-found", message: `${path} does not exist` });
  const [citizen, rival] = roster.claimantsOf(path);
  return ok(citizen && !rival ? { kind: "citizen", citizen } : { kind: "path", path });
}

function choose(selector: string, matches: Match[]): Result<Target, SelectorFailure> {
  const [only, rival] = matches;
  if (only && !rival) return ok(only.target);
  const candidates = matches.map(({ label }) => label);
  return err({ reason: "ambiguous", message: `"${selector}" matches ${matches.length} sessions`, candidates });
}

function citizenMatch(citizen: Citizen): Match {
  return { id: citizen.nativeSessionId, label: citizen.gardenId, target: { kind: "citizen", citizen } };
}

async function byNativeId(prefix: string, roster: Roster, lookup: IdLookup): Promise<Match[]> {
  const citizens = new Set(
    roster.citizens.filter(({ nativeSessionId }) => nativeSessionId.toLowerCase().startsWith(prefix)),
  );
  let sessions = await lookup.byName(prefix);
  if (sessions.length + citizens.size === 0) sessions = await lookup.byHeader(prefix);
  if (sessions.length + citizens.size === 0) {
    return (await lookup.byProcess(prefix)).map(({ harness: { backend }, open }) => ({
      id: open.nativeId,
      label: open.nativeId,
      target: { kind: "process", backend, open },
    }));
  }
  const matches = sessions.map(({ ref, nativeId }): Match => {
    const holder = roster.holderOf(ref.reader.backend, nativeId);
    const isRecorded = holder && roster.names(holder, ref.stat);
    if (holder && (isRecorded || !holder.transcriptPath || ref.reader.spansFiles)) citizens.delete(holder);
    return isRecorded
      ? citizenMatch(holder)
      : { id: nativeId, label: ref.key ?? ref.path, target: { kind: "session", ref } };
  });
  return [...matches, ...[...citizens].map(citizenMatch)];
}
