import { err, ok, type Result } from "neverthrow";
import type { Failure } from "../failure";
import type { Harness, ProcessClaim } from "../harness/harness";
import type { HarnessOptions } from "../harness/table";
import type { StoreFailure } from "../store/certify";
import { GARDEN_ID } from "../store/garden-id";
import type { Citizen } from "../store/record-schema";
import { absolute } from "../system/paths";
import type { CallScope } from "../system/scope";
import type { Census } from "./census";
import { Search } from "./search";

/**
 * A selector that names no session, or several. Each of the `candidates` is a selector for just one.
 * @public
 */
export type SelectorFailure =
  Failure<"not-found"> | (Failure<"ambiguous"> & { readonly candidates: readonly string[] }) | StoreFailure;

/** What a selector names. A file's `harness` is `null` when it was given by its path. */
export type Target =
  | { readonly kind: "citizen"; readonly citizen: Citizen }
  | { readonly kind: "file"; readonly path: string; readonly harness: Harness | null }
  | { readonly kind: "process"; readonly harness: Harness; readonly claim: ProcessClaim };

interface Match {
  readonly id: string;
  readonly label: string;
  readonly target: Target;
}

const PATH_LIKE = /[\\/]|\.(?:jsonl?|zst)$/;

/** Resolves a garden id, its suffix, a native id or a prefix of one, or a path. It never picks among rivals. */
export async function select(
  selector: string,
  census: Census,
  scope: CallScope,
  options: HarnessOptions,
): Promise<Result<Target, SelectorFailure>> {
  if (PATH_LIKE.test(selector)) return byPath(absolute(scope.system, selector), census, scope);
  const wanted = selector.trim().toLowerCase();
  const gardenId = wanted.replace("t", "T");
  const isGardenId = GARDEN_ID.test(gardenId);
  const isSuffix = /^[0-9a-f]{6}$/.test(wanted);
  if (isGardenId || isSuffix) {
    const ending = isGardenId ? gardenId : `-${wanted}`;
    const citizens = census.citizens.filter((citizen) => citizen.gardenId.endsWith(ending));
    if (citizens.length) return choose(selector, citizens.map(citizenMatch));
    const defect = census.defects.find(({ file }) => file.endsWith(`${ending}.meta.json`));
    if (defect)
      return err({
        reason: "not-found",
        message: `${defect.file} is no citizen (${defect.reason}: ${defect.message})`,
      });
  }
  // Early entwurf used the garden id as the header's id, so one without a record may still be a native id.
  const search = scope.once("search", () => new Search(scope, options));
  const matches = wanted ? await byNativeId(wanted, census, search) : [];
  const exact = matches.filter(({ id }) => id.toLowerCase() === wanted);
  if (matches.length) return choose(selector, exact.length ? exact : matches);
  if (census.failure && (isGardenId || isSuffix)) return err(census.failure);
  const path = absolute(scope.system, selector);
  if (!isGardenId && scope.stat(path)?.kind === "file") return byPath(path, census, scope);
  const [unread] = search.scope.diagnostics;
  const doubt = unread
    ? `; ${search.scope.diagnostics.length} could not be read, such as ${unread.path}: ${unread.message}`
    : "";
  return err({ reason: "not-found", message: `no session matches "${selector}"${doubt}` });
}

// The one record that claims a path is its gate. Two are no owner at all.
function byPath(path: string, census: Census, scope: CallScope): Result<Target, SelectorFailure> {
  if (!scope.stat(path) && !scope.diagnostics.some((each) => each.path === path))
    return err({ reason: "not-found", message: `${path} does not exist` });
  const [citizen, rival] = census.claimantsOf(path);
  return ok(citizen && !rival ? { kind: "citizen", citizen } : { kind: "file", path, harness: null });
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

async function byNativeId(prefix: string, census: Census, search: Search): Promise<Match[]> {
  const citizens = new Set(
    census.citizens.filter(({ nativeSessionId }) => nativeSessionId.toLowerCase().startsWith(prefix)),
  );
  let files = await search.byName(prefix);
  if (files.length === 0 && citizens.size === 0) {
    files = await search.byHeader(prefix);
    if (files.length === 0) {
      return search.byProcess(prefix).map((found) => ({
        id: found.claim.nativeId,
        label: found.claim.nativeId,
        target: { kind: "process", ...found },
      }));
    }
  }
  const matches = files.map(({ file, header }): Match => {
    const { path, harness } = file;
    const holder = census.holderOf(harness, header.nativeId);
    const isRecorded = holder && census.names(holder, file.stat);
    if (holder && (isRecorded || !holder.transcriptPath || harness.newestFileWins)) citizens.delete(holder);
    return isRecorded
      ? citizenMatch(holder)
      : { id: header.nativeId, label: path, target: { kind: "file", path, harness } };
  });
  return [...matches, ...[...citizens].map(citizenMatch)];
}
