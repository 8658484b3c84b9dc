import { err, ok, type Result } from "neverthrow";
import type { Failure } from "../failure";
import type { Harness, ProcessClaim } from "../harness/harness";
import { type HarnessOptions, harnessesOf } from "../harness/table";
import type { StoreFailure } from "../store/certify";
import { type Citizen, GARDEN_ID } from "../store/record";
import { absolute } from "../system/paths";
import { CallScope } from "../system/scope";
import type { HeaderFacts } from "../transcript/gate";
import type { Census } from "./census";
import { discover, type Found, headerOf, type Located, locate } from "./discover";
import { claimsOf } from "./processes";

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
  // The search opens other sessions' files, whose faults matter only if it finds nothing.
  const search = new CallScope(scope.system, scope.signal);
  const matches = wanted ? await byNativeId(wanted, census, search, options) : [];
  const exact = matches.filter(({ id }) => id.toLowerCase() === wanted);
  if (matches.length) return choose(selector, exact.length ? exact : matches);
  if (census.failure && (isGardenId || isSuffix)) return err(census.failure);
  const path = absolute(scope.system, selector);
  if (!isGardenId && scope.stat(path)?.kind === "file") return byPath(path, census, scope);
  const [unread] = search.diagnostics;
  const doubt = unread
    ? `; ${search.diagnostics.length} could not be read, such as ${unread.path}: ${unread.message}`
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

async function byNativeId(prefix: string, census: Census, scope: CallScope, options: HarnessOptions): Promise<Match[]> {
  const fits = (id: string): boolean => id.toLowerCase().startsWith(prefix);
  const harnesses = harnessesOf(options);
  const found = await discover(harnesses, scope, options);
  const citizens = new Set(census.citizens.filter(({ nativeSessionId }) => fits(nativeSessionId)));
  const processes = (): Match[] =>
    harnesses.flatMap((harness) =>
      [...claimsOf(harness, scope, options).values()]
        .filter(({ status, nativeId }) => status === "running" && fits(nativeId))
        .map(
          (claim): Match => ({
            id: claim.nativeId,
            label: claim.nativeId,
            target: { kind: "process", harness, claim },
          }),
        ),
    );

  // Names narrow the search. Only when that finds nothing are all headers read, and then the subagents'.
  const byName = found.filter(({ path, harness }) => {
    const named = harness.idInPath?.(path)?.toLowerCase();
    return !named || named.startsWith(prefix) || prefix.startsWith(named);
  });
  let files = await filesHolding(fits, byName, scope);
  if (files.length === 0 && citizens.size === 0) {
    files = await filesHolding(fits, [...found, ...(await nestedIn(found, scope))], scope);
    if (files.length === 0) return processes();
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

async function filesHolding(
  fits: (id: string) => boolean,
  found: Found[],
  scope: CallScope,
): Promise<{ file: Located; header: HeaderFacts }[]> {
  const held: { file: Located; header: HeaderFacts }[] = [];
  const current = new Set<string>();
  for (const file of await locate(found, scope)) {
    const header = await headerOf(file, scope);
    if (!header || !fits(header.nativeId) || current.has(header.nativeId)) continue;
    if (file.harness.newestFileWins) current.add(header.nativeId);
    held.push({ file, header });
  }
  return held;
}

async function nestedIn(found: Found[], scope: CallScope): Promise<Found[]> {
  const nested: Found[] = [];
  for (const parent of found) {
    const { harness } = parent;
    const header = harness.children && (await headerOf(parent, scope));
    for (const path of header ? (harness.children?.(parent.path, header.nativeId, scope) ?? []) : [])
      nested.push({ path, harness });
  }
  return nested;
}
