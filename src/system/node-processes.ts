import { readFileSync, readlinkSync, statfsSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { codeOf } from "../failure";
import type { ProcessStatus, System } from "./system";

/** The members of `System` that differ between Linux and the rest. */
export type ProcessAccess = Required<
  Pick<System, "processStart" | "lockHolders" | "posixLockHolders" | "listProcesses" | "processFiles" | "confinedSince">
>;

// From Linux's magic.h: NFS, SMB, CIFS, SMB2, 9P, Ceph, AFS (two), Coda, Lustre, GPFS, GFS2, OCFS2, VirtualBox, and
// FUSE, which is what sshfs and virtiofs report.
const NETWORK_FILE_SYSTEMS = [
  0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x01021997, 0x00c36400, 0x5346414f, 0x6b414653, 0x73757245, 0x0bd00bd0,
  0x47504653, 0x01161970, 0x7461636f, 0x786f4256, 0x65735546,
];

/** Processes as `ps` and `lsof` show them. Windows has neither, and so knows only whether a pid exists. */
export const portableProcesses: ProcessAccess = {
  processStart: statusByPid,
  // macOS's lsof shows no locks.
  lockHolders: (files) => files.map(() => ({ status: "unknown", pid: null })),
  posixLockHolders: () => null,
  listProcesses: async (signal) => (await import("./node-ps")).listByPs(signal),
  processFiles: async (pids, signal) => (await import("./node-ps")).filesByLsof(pids, signal),
  confinedSince: () => null,
};

export function pidDomain(): string {
  if (process.platform === "win32") return `win32:${hostname().toLowerCase()}`;
  if (process.platform !== "linux") return process.platform;
  const machine = attempt(() => readFileSync("/etc/machine-id", "utf8").trim()) ?? "";
  return `linux:${machine}:${attempt(() => readlinkSync("/proc/self/ns/pid")) ?? ""}`;
}

export function isForeignFolder(folder: string): boolean {
  const user = process.geteuid?.() ?? 0;
  const owner = attempt(() => statSync(folder).uid) ?? user;
  // Root sees every process.
  if (user !== 0 && owner !== user) return true;
  // Elsewhere the number of a file system's type is not fixed.
  const type = process.platform === "linux" ? attempt(() => statfsSync(folder).type) : null;
  return type !== null && NETWORK_FILE_SYSTEMS.includes(type);
}

/** All that a signal of zero tells: whether the pid is in use. */
export function statusByPid(pid: number): ProcessStatus | null {
  try {
    process.kill(pid, 0);
  } catch (thrown) {
    if (codeOf(thrown) !== "EPERM") return null;
  }
  return { ticks: null, epochMs: null };
}

/** A process can end between two reads, and a sandbox can refuse any of them. */
export function attempt<Value>(read: () => Value): Value | null {
  try {
    return read();
  } catch {
    return null;
  }
}
