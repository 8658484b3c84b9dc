import { basename, dirname } from "node:path";
import { mayHaveTakenOver, tieOfMarker, withoutHolders } from "../../evidence/markers";
import type { Candidate, ProcessRules, Tie, Witness } from "../../evidence/rules";
import { foldersIn } from "../../source/folders";
import { asText, toMs } from "../../source/json";
import { runningTiesAmong } from "../running-ties";
import { fileIn, readSide } from "./files";

const OPEN = new Set<unknown>(["idle", "running", "pending"]);
// The hub's own pid file holds a token, so it is known by the lock that it keeps open.
const HUB_LOCK = /[\\/]locks[\\/]hub[\\/][^\\/]+\.instance\.lock$/;

/** The manifest has the pid that first ran the session: a terminal's, or the hub daemon's. A resume leaves it as it is. */
export const clineProcesses: ProcessRules = {
  names: ["cline", "@cline/cli"],
  ties: runningTies,
  async tiesBeside(path, _nativeId, witness) {
    const { scope } = witness;
    const folder = dirname(path);
    const manifestPath = fileIn(folder, ".json");
    const tie = await tieIn(manifestPath, witness);
    if (tie?.status !== "gone") return tie ? [tie] : [];
    const manifest = await readSide(manifestPath, scope);
    const hubs = await hubsOf(witness);
    const terminals = (await untied(dirname(folder), witness)).filter(({ pid }) => !hubs.has(pid));
    const writtenMs = Math.max(tie.markedMs ?? 0, scope.stat(path)?.modifiedMs ?? 0);
    return mayHaveTakenOver(terminals, toMs(manifest?.content.started_at) ?? 0, writtenMs) ? [] : [tie];
  },
  hostIn: (path) => basename(dirname(path)),
  // A hub stays long after its last terminal. One whose terminal is untied must not vouch for it as for a launcher.
  async accounted(home, witness) {
    const hubs = await hubsOf(witness);
    const processes = await untied(home, witness);
    const pids = new Set(processes.map(({ pid }) => pid));
    return processes.flatMap(({ pid, parentPid }) => (hubs.has(pid) && !pids.has(parentPid ?? 0) ? pid : []));
  },
};

function runningTies(home: string, witness: Witness): Promise<Tie[]> {
  const { scope } = witness;
  const manifests = (): string[] => foldersIn(scope, home).map(({ path }) => fileIn(path, ".json"));
  return scope.once(`running cline ties in ${home}`, () => runningTiesAmong(manifests, tieIn, witness));
}

async function tieIn(path: string, witness: Witness): Promise<Tie | null> {
  const manifest = (await readSide(path, witness.scope))?.content;
  if (manifest?.pid === undefined) return null;
  // Later processes write the manifest too, so the pid must be as old as the session.
  const tie = await tieOfMarker(path, manifest, basename(dirname(path)), witness, toMs(manifest.started_at));
  if (!tie) return null;
  // A process that lives on has closed the session.
  if (!OPEN.has(manifest.status))
    return tie.status === "gone" ? tie : { kind: "pid-file", nativeId: tie.nativeId, status: "gone", pid: null };
  const reattaches = tie.status === "running" && (await hubsOf(witness)).has(tie.pid ?? 0);
  return { ...tie, reattaches, cwd: asText(manifest.cwd) };
}

async function untied(home: string, witness: Witness): Promise<Candidate[]> {
  const processes = (await witness.processes()) ?? [];
  return withoutHolders(processes, await runningTies(home, witness));
}

async function hubsOf(witness: Witness): Promise<Set<number>> {
  const files = [...((await witness.files())?.values() ?? [])];
  return new Set(files.flatMap(({ pid, open }) => (open.some(({ path }) => HUB_LOCK.test(path)) ? pid : [])));
}
