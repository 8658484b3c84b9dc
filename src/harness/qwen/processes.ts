import { basename, join } from "node:path";
import { mayHaveTakenOver, tieOfMarker, withoutHolders } from "../../evidence/markers";
import type { ProcessRules, Tie, Witness } from "../../evidence/rules";
import { ancestor, filesInOptional, foldersIn } from "../../source/folders";
import { asText, parseEntry } from "../../source/json";
import { runningTiesAmong } from "../running-ties";
import { placeOf } from "./paths";

const SUFFIX = ".runtime.json";

/**
 * `chats/ID.runtime.json` is written when a terminal opens the session, and outlives it. A headless run writes none.
 * `sessions/PID.json` says more, but holds a token, and is never read.
 */
export const qwenProcesses: ProcessRules = {
  names: ["qwen", "qwen-code", "@qwen-code/qwen-code"],
  ties: runningTies,
  async tiesBeside(path, nativeId, witness) {
    const project = placeOf(path)?.project;
    const tie = project && (await tieIn(join(project, "chats", nativeId + SUFFIX), witness));
    if (!project || !tie) return [];
    if (tie.status !== "gone") return [tie];
    const others = withoutHolders((await witness.processes()) ?? [], await runningTies(ancestor(project, 2), witness));
    return mayHaveTakenOver(others, tie.markedMs ?? 0, witness.scope.stat(path)?.modifiedMs ?? 0) ? [] : [tie];
  },
  hostIn: (path) => placeOf(path)?.sessionId ?? null,
};

function runningTies(home: string, witness: Witness): Promise<Tie[]> {
  const { scope } = witness;
  return scope.once(`running qwen ties in ${home}`, async () => {
    const projects = foldersIn(scope, join(home, "projects"));
    const markers = (): string[] =>
      projects.flatMap(({ path }) => filesInOptional(scope, join(path, "chats"), /\.runtime\.json$/));
    return projects.length > 0 ? runningTiesAmong(markers, tieIn, witness) : [];
  });
}

async function tieIn(path: string, witness: Witness): Promise<Tie | null> {
  const marker = parseEntry(witness.scope.readText(path));
  const tie = await tieOfMarker(path, marker, basename(path, SUFFIX), witness);
  return tie && { ...tie, cwd: asText(marker.work_dir) };
}
