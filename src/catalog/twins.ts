import type { SessionRef } from "../format/reader";
import type { Scope } from "../system/scope";

/** The sessions, without those that are an earlier one under another name. */
export function* eachOnce(refs: readonly SessionRef[], scope: Scope): Generator<SessionRef> {
  const firstOfInode = new Map<number | string, SessionRef>();
  const realNames = new Set<string>();
  for (const ref of refs) {
    const inode = ref.key === undefined ? ref.stat.inode : `${ref.stat.inode} ${ref.key}`;
    const first = firstOfInode.get(inode);
    if (first) {
      // Resolving links is slow, and only a shared inode makes it necessary.
      realNames.add(realName(first, scope));
      const name = realName(ref, scope);
      if (realNames.has(name)) continue;
      realNames.add(name);
    } else firstOfInode.set(inode, ref);
    yield ref;
  }
}

function realName({ path, key = "" }: SessionRef, scope: Scope): string {
  try {
    return `${scope.system.realPath(path)}\0${key}`;
  } catch {
    // It went away after the `stat`, which whoever opens it will find.
    return `${path}\0${key}`;
  }
}
