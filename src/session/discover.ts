import type { Harness } from "../harness/harness";
import { type HarnessOptions, homesOf } from "../harness/table";
import type { CallScope } from "../system/scope";
import type { FileStat } from "../system/system";
import { factsOf, type HeaderFacts, withHeader } from "../transcript/gate";

/** A path in a harness's home that should be a transcript. */
export interface Found {
  readonly path: string;
  readonly harness: Harness;
}

/** A regular file that was found. */
export interface Located extends Found {
  readonly stat: FileStat;
}

/** Every transcript of these harnesses, by name alone. */
export async function discover(
  harnesses: readonly Harness[],
  scope: CallScope,
  options: HarnessOptions,
): Promise<Found[]> {
  const found: Found[] = [];
  for (const harness of harnesses) {
    for (const home of homesOf(harness, scope, options)) {
      if (!scope.stat(home)) continue;
      for (const path of harness.find(home, scope)) {
        if (scope.isPauseDue()) await scope.pause();
        found.push({ path, harness });
      }
    }
  }
  return found;
}

/** The files that `keep` wants, newest first, and each once however many links and homes lead to it. */
export async function locate(
  found: readonly Found[],
  scope: CallScope,
  keep: (found: Found, stat: FileStat) => boolean = () => true,
): Promise<Located[]> {
  const located: Located[] = [];
  const byInode = new Map<number, string>();
  const realPaths = new Set<string>();
  for (const each of found) {
    if (scope.isPauseDue()) await scope.pause();
    const stat = scope.stat(each.path);
    if (!stat || !keep(each, stat)) continue;
    if (stat.kind !== "file") {
      scope.report("unreadable", each.path, "not a regular file");
      continue;
    }
    // Resolving links is slow, and only a shared inode makes it necessary.
    const twin = byInode.get(stat.inode);
    if (twin === undefined) byInode.set(stat.inode, each.path);
    else if (realPaths.add(realPath(twin, scope)).size === realPaths.add(realPath(each.path, scope)).size) continue;
    located.push({ path: each.path, harness: each.harness, stat });
  }
  // Of two files written in one tick, the later name is the later file: `<id>_<rewind>.jsonl`, or `.jsonl` after `.json`.
  return located.sort((a, b) => b.stat.modifiedMs - a.stat.modifiedMs || (a.path < b.path ? 1 : -1));
}

/** A file's header, read once in a call; `null`, with a diagnostic, when it has none. */
export function headerOf({ path, harness }: Found, scope: CallScope): Promise<HeaderFacts | null> {
  return scope.once(`header of ${path}`, async () => {
    if (scope.isPauseDue()) await scope.pause();
    return (await withHeader(path, harness, scope, ({ header }) => factsOf(header))).unwrapOr(null);
  });
}

/** Whether reading any of the file means unpacking all of it. */
export function isPacked({ path, harness }: Found): boolean {
  return harness.packed !== undefined && path.endsWith(harness.packed.suffix);
}

function realPath(path: string, scope: CallScope): string {
  try {
    return scope.system.realPath(path);
  } catch {
    // It went away after the `stat`, which whoever opens it will find.
    return path;
  }
}
