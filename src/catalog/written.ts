import { withSession } from "../format/open";
import type { Address, Reader } from "../format/reader";
import { toMs } from "../source/json";
import type { CallScope } from "../system/scope";
import type { FileStat } from "../system/system";
import { readEnding } from "../transcript/ending";

// Clocks differ a little, and files are written while a call runs.
const FUTURE_MS = 60_000;

/** Whether a file's time cannot be when it was written: it came from another clock, or was set. */
export function isFromFuture({ modifiedMs }: FileStat, scope: CallScope): boolean {
  return modifiedMs > scope.system.now() + FUTURE_MS;
}

/** The time that orders a session: its file's or, if that is in the future, its last event's. Only that is read. */
export function writtenMs(
  reader: Reader | undefined,
  address: Address,
  stat: FileStat,
  scope: CallScope,
): number | Promise<number> {
  if (!isFromFuture(stat, scope)) return stat.modifiedMs;
  const read = withSession(reader ? [reader] : [], address, scope, async (session) => {
    return toMs((await readEnding(session, await session.body(), null, scope)).latest.newestAt);
  });
  return read.then((lastEventMs) => Math.min(lastEventMs.unwrapOr(null) ?? stat.modifiedMs, scope.system.now()));
}
