import { readFileSync, readlinkSync } from "node:fs";
import { codeOf } from "../failure";
import { list, stat } from "./node-files";
import type { FileStat, ProcessEvidence, ProcessStart } from "./system";

// USER_HZ is 100 on every Linux that Node runs on.
const MS_PER_TICK = 10;

export function processStart(pid: number): ProcessStart | null {
  const line = attempt(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
  if (line === null) return pidExists(pid) ? { ticks: null, epochMs: null } : null;
  // The program's name, in parentheses, may hold anything; field 3 is the first after it.
  const fields = line.slice(line.lastIndexOf(") ") + 2).split(" ");
  if (fields[0] === "Z" || fields[0] === "X") return null;
  const ticks = fields[19] ?? null;
  const uptimeSeconds = attempt(() => Number.parseFloat(readFileSync("/proc/uptime", "latin1")));
  const epochMs = uptimeSeconds && ticks ? Date.now() - uptimeSeconds * 1000 + Number(ticks) * MS_PER_TICK : null;
  return { ticks, epochMs };
}

export function pidDomain(): string {
  if (process.platform !== "linux") return process.platform;
  const machine = attempt(() => readFileSync("/etc/machine-id", "latin1").trim()) ?? "";
  return `linux:${machine}:${attempt(() => readlinkSync("/proc/self/ns/pid")) ?? ""}`;
}

export function lockHolders(files: readonly FileStat[]): ProcessEvidence[] {
  const table = attempt(() => readFileSync("/proc/locks", "latin1"));
  if (table === null) return files.map(() => ({ status: "unknown", pid: null }));
  const locks = [...table.matchAll(/^\d+: FLOCK +\w+ +\w+ +(\d+) ([0-9a-f]+):([0-9a-f]+):(\d+) /gm)].map((match) => ({
    pid: Number(match[1]),
    device: deviceNumber(Number(`0x${match[2]}`), Number(`0x${match[3]}`)),
    inode: Number(match[4]),
  }));
  return files.map((file) => {
    const rivals = locks.filter(({ inode }) => inode === file.inode);
    // On btrfs and overlayfs the table names another device than `stat` does.
    const held = rivals.find(({ device, pid }) => device === file.device || hasOpen(pid, file));
    if (held) return { status: "running", pid: held.pid || null };
    return { status: rivals.length ? "unknown" : "gone", pid: null };
  });
}

function deviceNumber(major: number, minor: number): number {
  return (minor % 256) + major * 256 + Math.floor(minor / 256) * 2 ** 20;
}

function hasOpen(pid: number, file: FileStat): boolean {
  return (attempt(() => list(`/proc/${pid}/fd`)) ?? []).some(({ name }) => {
    const open = attempt(() => stat(`/proc/${pid}/fd/${name}`));
    return open?.inode === file.inode && open.device === file.device;
  });
}

function pidExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (thrown) {
    return codeOf(thrown) === "EPERM";
  }
}

// /proc is absent on macOS and Windows, and a process can end between two reads.
function attempt<Value>(read: () => Value): Value | null {
  try {
    return read();
  } catch {
    return null;
  }
}
