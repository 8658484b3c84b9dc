import { constants, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { list, stat } from "./node-files";
import { attempt, type ProcessAccess, statusByPid } from "./node-processes";
import { isTerminal, namesInCmdline } from "./process-names";
import type { FileStat, ListedProcess, ProcessEvidence, ProcessFiles, ProcessStatus } from "./system";

// USER_HZ is 100 on every Linux that Node runs on.
const MS_PER_TICK = 10;
const INITIAL_NAMESPACE = "pid:[4026531836]";
// These wrap one command, for Codex and Claude Code, so every agent is outside however long that command has run.
const TOOL_SANDBOXES = ["codex-linux-sandbox", "bwrap"];

/** Processes as Linux shows them in `/proc`. */
export const linuxProcesses: ProcessAccess = {
  processStart,
  lockHolders,
  posixLockHolders,
  listProcesses,
  processFiles,
  confinedSince,
};

function processStart(pid: number): ProcessStatus | null {
  const line = attempt(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  if (line === null) return statusByPid(pid);
  // The program's name, in parentheses, may hold anything; field 3 is the first after it.
  const fields = line.slice(line.lastIndexOf(") ") + 2).split(" ");
  if (fields[0] === "Z" || fields[0] === "X") return null;
  const ticks = fields[19] ?? null;
  const uptimeSeconds = attempt(() => Number.parseFloat(readFileSync("/proc/uptime", "utf8")));
  const epochMs = uptimeSeconds && ticks ? Date.now() - uptimeSeconds * 1000 + Number(ticks) * MS_PER_TICK : null;
  return { ticks, epochMs, parentPid: Number(fields[1]), isSuspended: fields[0] === "T" };
}

function confinedSince(): number | null {
  const namespace = attempt(() => readlinkSync("/proc/self/ns/pid"));
  if (namespace === INITIAL_NAMESPACE) return null;
  const isForever = !isProcOurs() || TOOL_SANDBOXES.includes(namesOf(1)?.[0] ?? "");
  return (isForever ? null : processStart(1)?.epochMs) ?? Number.POSITIVE_INFINITY;
}

// A sandbox may have pids of its own and yet keep the outer /proc, or have none.
function isProcOurs(): boolean {
  return attempt(() => readlinkSync("/proc/self")) === String(process.pid);
}

async function listProcesses(): Promise<ListedProcess[] | null> {
  const entries = isProcOurs() ? attempt(() => readdirSync("/proc")) : null;
  if (!entries) return null;
  const listed: ListedProcess[] = [];
  for (const entry of entries) {
    const pid = Number(entry);
    const names = pid && pid !== process.pid ? namesOf(pid) : null;
    if (names) listed.push({ pid, names });
  }
  return listed;
}

function namesOf(pid: number): string[] | null {
  try {
    const command = readFileSync(`/proc/${pid}/cmdline`, "utf8");
    // Zombies and kernel threads have none.
    return command ? namesInCmdline(command) : null;
  } catch {
    return null;
  }
}

async function processFiles(pids: readonly number[]): Promise<ProcessFiles[]> {
  return pids.flatMap((pid) => attempt(() => filesOf(pid)) ?? []);
}

function filesOf(pid: number): ProcessFiles {
  const cwd = readlinkSync(`/proc/${pid}/cwd`);
  const open: { path: string; isWritable: boolean }[] = [];
  let terminal: string | null = null;
  for (const descriptor of readdirSync(`/proc/${pid}/fd`)) {
    const link = `/proc/${pid}/fd/${descriptor}`;
    const path = attempt(() => readlinkSync(link));
    if (!path?.startsWith("/")) continue;
    if (descriptor === "0" && isTerminal(path)) terminal = path;
    // The link's own mode shows how the file was opened.
    const mode = attempt(() => lstatSync(link).mode) ?? 0;
    open.push({ path, isWritable: (mode & constants.S_IWUSR) !== 0 });
  }
  return { pid, cwd, terminal, open };
}

interface Lock {
  readonly pid: number;
  readonly device: number;
  readonly inode: number;
}

function lockHolders(files: readonly FileStat[]): ProcessEvidence[] {
  const locks = readLocks("FLOCK");
  if (locks === null) return files.map(() => ({ status: "unknown", pid: null }));
  return files.map((file) => {
    const held = locks.find((lock) => isOn(lock, file));
    if (held) return { status: "running", pid: held.pid || null };
    return { status: locks.some(({ inode }) => inode === file.inode) ? "unknown" : "gone", pid: null };
  });
}

function posixLockHolders(file: FileStat): number[] | null {
  const locks = readLocks("POSIX")?.filter(({ inode }) => inode === file.inode);
  return locks?.every((lock) => lock.pid > 0 && isOn(lock, file)) ? locks.map(({ pid }) => pid) : null;
}

function readLocks(kind: "FLOCK" | "POSIX"): Lock[] | null {
  const table = attempt(() => readFileSync("/proc/locks", "latin1"));
  if (table === null) return null;
  const rows = [...table.matchAll(/^\d+: (\w+) +\w+ +\w+ +(\d+) ([0-9a-f]+):([0-9a-f]+):(\d+) /gm)];
  return rows
    .filter((row) => row[1] === kind)
    .map(([, , pid, major, minor, inode]) => ({
      pid: Number(pid),
      device: deviceNumber(Number(`0x${major}`), Number(`0x${minor}`)),
      inode: Number(inode),
    }));
}

// On btrfs and overlayfs the table names another device than `stat` does.
function isOn({ pid, device, inode }: Lock, file: FileStat): boolean {
  return inode === file.inode && (device === file.device || hasOpen(pid, file));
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
