import { closeSync, constants, lstatSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from "node:fs";
import { list, stat } from "./node-files";
import { attempt, type ProcessAccess, statusByPid } from "./node-processes";
import { isTerminal, namesInArgv } from "./process-names";
import type { FileStat, ListedProcess, ProcessEvidence, ProcessFiles, ProcessStatus } from "./system";

// USER_HZ is 100 on every Linux that Node runs on.
const MS_PER_TICK = 10;
const INITIAL_NAMESPACE = "pid:[4026531836]";
// The program and its script come first.
const COMMAND_BYTES = 2048;

/** Processes as Linux shows them in `/proc`. */
export const linuxProcesses: ProcessAccess = { processStart, lockHolders, listProcesses, processFiles, confinedSince };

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
  const first = isProcOurs() ? processStart(1) : null;
  return first?.epochMs ?? Date.now();
}

// A sandbox may have pids of its own and yet keep the outer /proc, or have none.
function isProcOurs(): boolean {
  return attempt(() => readlinkSync("/proc/self")) === String(process.pid);
}

async function listProcesses(): Promise<ListedProcess[] | null> {
  const entries = isProcOurs() ? attempt(() => readdirSync("/proc")) : null;
  if (!entries) return null;
  const bytes = Buffer.allocUnsafe(COMMAND_BYTES);
  const listed: ListedProcess[] = [];
  for (const entry of entries) {
    const pid = Number(entry);
    // Zombies and kernel threads have no command.
    const length = pid && pid !== process.pid ? readCommand(entry, bytes) : 0;
    if (length) listed.push({ pid, names: namesInArgv(bytes.toString("latin1", 0, length).split("\0")) });
  }
  return listed;
}

function readCommand(pid: string, into: Buffer): number {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(`/proc/${pid}/cmdline`, constants.O_RDONLY);
    return readSync(descriptor, into, 0, COMMAND_BYTES, 0);
  } catch {
    return 0;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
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

function lockHolders(files: readonly FileStat[]): ProcessEvidence[] {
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
