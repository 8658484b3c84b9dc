import { asObject, asText, type Entry, toMs } from "../../source/json";
import { holding, type Log } from "../../source/log";

export const MOVE = "session.context_changed";

/** The folder that the session was in at a time. */
export type FolderAt = (at: unknown) => string | null;

interface Move {
  readonly cwd: string;
  readonly atMs: number;
}

export function folderMovedTo({ type, agentId, data }: Entry): string | null {
  return type === MOVE && !agentId ? asText(asObject(data).cwd) : null;
}

/** The log is searched when a folder is first asked for. */
export function foldersOf(log: Log, startCwd: string | null): FolderAt {
  let moves: Move[] | undefined;
  return (at) => {
    moves ??= [...movesIn(log)];
    const askedMs = toMs(at) ?? 0;
    return moves.findLast(({ atMs }) => atMs < askedMs)?.cwd ?? startCwd;
  };
}

function* movesIn(log: Log): Generator<Move> {
  for (const { lines } of log.forward(0, holding(MOVE))) {
    for (const line of lines) {
      if (!line.head.includes(MOVE)) continue;
      const cwd = folderMovedTo(line.entry);
      const atMs = toMs(line.entry.timestamp);
      if (cwd !== null && atMs !== null) yield { cwd, atMs };
    }
  }
}
