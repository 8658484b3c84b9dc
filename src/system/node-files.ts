import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readSync,
  type Stats,
  statSync,
} from "node:fs";
import { join } from "node:path";
import { codeOf } from "../failure";
import type { FileKind, FileStat, FolderEntry, OpenFile } from "./system";

const UNLESS_MISSING = { throwIfNoEntry: false } as const;

export function list(folder: string): FolderEntry[] {
  return readdirSync(folder, { withFileTypes: true }).map((entry) => ({
    name: entry.name,
    kind: kindOfEntry(folder, entry),
  }));
}

// Deno's `Dirent` knows no sockets, and calls them `other`.
function kindOfEntry(folder: string, entry: Dirent): FileKind {
  const kind = kindOf(entry);
  if (kind !== "other") return kind;
  try {
    return kindOf(lstatSync(join(folder, entry.name)));
  } catch {
    // One entry that has gone, or cannot be examined, must not cost the listing.
    return kind;
  }
}

export function stat(path: string): FileStat | null {
  try {
    const stats = statSync(path, UNLESS_MISSING);
    return stats ? toFileStat(stats) : null;
  } catch (thrown) {
    if (codeOf(thrown) === "ENOTDIR") return null;
    throw thrown;
  }
}

export function open(path: string, links: "follow" | "refuse"): OpenFile {
  const flags = constants.O_RDONLY | constants.O_NONBLOCK | (links === "refuse" ? constants.O_NOFOLLOW : 0);
  const descriptor = openSync(path, flags);
  try {
    return new Descriptor(descriptor, toFileStat(fstatSync(descriptor)));
  } catch (thrown) {
    closeSync(descriptor);
    throw thrown;
  }
}

class Descriptor implements OpenFile {
  constructor(
    private readonly descriptor: number,
    readonly stat: FileStat,
  ) {}

  read(into: Uint8Array, length: number, position: number): number {
    let filled = 0;
    while (filled < length) {
      const count = readSync(this.descriptor, into, filled, length - filled, position + filled);
      if (count === 0) break;
      filled += count;
    }
    return filled;
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

function toFileStat(stats: Stats): FileStat {
  return { kind: kindOf(stats), size: stats.size, modifiedMs: stats.mtimeMs, device: stats.dev, inode: stats.ino };
}

function kindOf(entry: Dirent | Stats): FileKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "directory";
  if (entry.isSymbolicLink()) return "symlink";
  return entry.isSocket() ? "socket" : "other";
}
