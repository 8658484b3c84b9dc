import { basename, dirname, join, resolve } from "node:path";
import type { FileKind, FileStat } from "../system/system";

/**
 * How a socket answers: `stale` refuses, as one left by a dead process does, and `silent` never answers.
 * @public
 */
export type SocketBehaviour = "listening" | "stale" | "silent";

interface Inode {
  readonly kind: FileKind;
  readonly number: number;
  readonly children: Map<string, Inode>;
  bytes: Uint8Array;
  modifiedMs: number;
  target?: string;
  behaviour?: SocketBehaviour;
  isDenied?: boolean;
  isForeign?: boolean;
}

const MOST_LINKS = 40;

/** The folders and files of a `MemorySystem`. */
export class MemoryTree {
  private inodes = 0;
  private readonly root: Inode;

  constructor(
    private readonly homeFolder: string,
    private readonly nowMs: number,
  ) {
    this.root = this.newInode("directory");
  }

  addFolder(path: string): string {
    const found = this.walk(path, true);
    const exists = typeof found !== "string" && found.inode.kind === "directory";
    return exists ? this.absolute(path) : this.place(path, this.newInode("directory"));
  }

  absolute(path: string): string {
    return resolve(this.homeFolder, path);
  }

  newInode(kind: FileKind): Inode {
    return { kind, number: ++this.inodes, children: new Map(), bytes: new Uint8Array(), modifiedMs: this.nowMs };
  }

  place(path: string, inode: Inode): string {
    const absolute = this.absolute(path);
    this.find(this.addFolder(dirname(absolute)), true).inode.children.set(basename(absolute), inode);
    return absolute;
  }

  find(path: string, followsLast: boolean): { inode: Inode; path: string } {
    const found = this.walk(path, followsLast);
    if (typeof found === "string") throw systemError(found, path);
    return found;
  }

  /** Gives an error code when the path leads nowhere. */
  walk(path: string, followsLast: boolean, links = 0): { inode: Inode; path: string } | string {
    if (links > MOST_LINKS) return "ELOOP";
    const names = this.absolute(path).split(/[\\/]/).slice(1).filter(Boolean);
    let at = { inode: this.root, path: resolve("/") };
    for (const [index, name] of names.entries()) {
      const inode = at.inode.children.get(name);
      if (!inode) return at.inode.kind === "directory" ? "ENOENT" : "ENOTDIR";
      if (inode.target !== undefined && (followsLast || index < names.length - 1)) {
        return this.walk(resolve(at.path, inode.target, ...names.slice(index + 1)), followsLast, links + 1);
      }
      at = { inode, path: join(at.path, name) };
    }
    return at;
  }
}

export function statOf({ kind, bytes, modifiedMs, number }: Inode): FileStat {
  return { kind, size: bytes.length, modifiedMs, device: 1, inode: number };
}

export function systemError(code: string, path: string): Error {
  return Object.assign(new Error(`${code}: ${path}`), { code });
}
