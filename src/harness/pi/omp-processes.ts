import { basename, dirname, join } from "node:path";
import { asPid, CLOCK_SLACK_MS } from "../../evidence/pid";
import type { Marker, ProcessRules, Tie, Witness } from "../../evidence/rules";
import { isInside } from "../../evidence/sight";
import { filesInOptional } from "../../source/folders";
import { asText, parseEntries } from "../../source/json";
import type { Scope } from "../../system/scope";
import type { OpenFile, ProcessFiles } from "../../system/system";

const BREADCRUMBS = "terminal-sessions";
// A subagent's file lies in a folder named after its session's.
const TRANSCRIPT = /^(.*?[\\/]\d{4}-\d\d-\d\dT[\d-]+Z_([^\\/]+?))(?:([\\/].*))?\.jsonl$/;
const EXIT_SEARCH_BYTES = 65_536;

/** OMP holds a transcript open once it appends to it. Before that, its terminal's breadcrumb names it. */
export const ompProcesses: ProcessRules = {
  names: ["omp", "@oh-my-pi/pi-coding-agent"],
  // Its SDK writes a log, whatever program it is in.
  embedders: (home, scope) => markersIn(join(dirname(home), "logs"), /^omp\..*\.(\d+)\.log$/, 0, scope),
  async ties(home, witness) {
    if (!witness.scope.stat(home)) return [];
    const everyone = [...((await witness.files())?.values() ?? [])];
    const ties: Tie[] = [];
    for (const files of everyone) {
      const open = openTranscripts(files).filter(({ path }) => path && isInside(path, home, witness.scope));
      const isAlone = everyone.every(({ pid, terminal }) => pid === files.pid || terminal !== files.terminal);
      const needsCrumb = isAlone && openTranscripts(files).every(({ isPartial }) => isPartial);
      ties.push(...open, ...(needsCrumb ? await breadcrumbTie(home, files, witness) : []));
    }
    return ties;
  },
  hostIn: (path) => TRANSCRIPT.exec(path)?.[2] ?? null,
  marksAll: (home, scope) => scope.stat(join(home, BREADCRUMBS))?.kind === "directory",
};

function openTranscripts({ pid, cwd, open }: ProcessFiles): Tie[] {
  return open.flatMap(({ path, isWritable }) => {
    const [, stem, nativeId, subagent] = (isWritable && TRANSCRIPT.exec(path)) || [];
    if (nativeId === undefined) return [];
    const isPartial = subagent !== undefined;
    return { kind: "open-file", nativeId, status: "running", pid, cwd, path: `${stem}.jsonl`, isPartial };
  });
}

/** A breadcrumb outlives its process, and the next OMP in that terminal overwrites it. */
async function breadcrumbTie(home: string, { pid, terminal }: ProcessFiles, witness: Witness): Promise<Tie[]> {
  const { scope } = witness;
  if (terminal === null) return [];
  const crumb = join(home, BREADCRUMBS, terminal.replace("/dev/", "").replaceAll("/", "-"));
  const markedMs = scope.stat(crumb)?.modifiedMs;
  const startedMs = (await witness.processes())?.find((each) => each.pid === pid)?.startedMs ?? null;
  if (markedMs === undefined || startedMs === null || markedMs < startedMs - CLOCK_SLACK_MS) return [];
  const clients = markersIn(join(dirname(home), "run", "daemons"), /^(\d+)-.*\.json$/, 2, scope);
  if (!clients.some((client) => client.pid === pid)) return [];
  const [cwd = null, path = ""] = (scope.readText(crumb) ?? "").split(/\r?\n/);
  const nativeId = TRANSCRIPT.exec(path)?.[2];
  if (nativeId === undefined || hasExitSince(markedMs, path, scope)) return [];
  return [{ kind: "breadcrumb", nativeId, status: "running", pid, cwd, path: scope.stat(path) ? path : null }];
}

function hasExitSince(sinceMs: number, path: string, scope: Scope): boolean {
  if ((scope.stat(path)?.modifiedMs ?? 0) < sinceMs) return false;
  let file: OpenFile | undefined;
  try {
    file = scope.system.open(path, "follow");
    const end = Buffer.alloc(Math.min(file.stat.size, EXIT_SEARCH_BYTES));
    file.read(end, end.length, file.stat.size - end.length);
    return parseEntries(end.toString()).some(
      ({ customType, timestamp }) => customType === "session_exit" && Date.parse(asText(timestamp) ?? "") > sinceMs,
    );
  } catch {
    // What cannot be checked is not trusted. The row itself reports the file.
    return true;
  } finally {
    file?.close();
  }
}

/** The files that carry a pid in their name, as the first group of `name`. */
function markersIn(folder: string, name: RegExp, depth: number, scope: Scope): Marker[] {
  return scope.once(`markers in ${folder}`, () =>
    filesInOptional(scope, folder, name, depth).flatMap((path) => {
      const pid = asPid(Number(name.exec(basename(path))?.[1]));
      const markedMs = scope.stat(path)?.modifiedMs;
      return pid === null || markedMs === undefined ? [] : { pid, markedMs };
    }),
  );
}
