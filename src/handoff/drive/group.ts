import { type ChildProcess, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

const GRACE_MS = 1500;
// `read` returns when its pipe closes, which it does however this process ends.
const WARDEN = 'read -r _; kill -s TERM -- "-$1" || exit; sleep 2; kill -s KILL -- "-$1"';

/**
 * Has the child's group ended if this process dies first, even by SIGKILL; the function that it gives calls that off.
 * Windows ends a process's children with it.
 */
export function tieGroupToThisProcess({ pid }: ChildProcess): () => void {
  if (process.platform === "win32" || !pid) return () => {};
  const warden = spawn("/bin/sh", ["-c", WARDEN, "sitrep-warden", String(pid)], {
    cwd: "/",
    env: { PATH: "/usr/bin:/bin" },
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  // A machine without a shell can still run the turn.
  warden.on("error", () => {});
  return () => void warden.kill("SIGKILL");
}

/** Asks the child's process group to end, and kills what is left of it after a moment. */
export async function endGroup(child: ChildProcess): Promise<void> {
  const deadline = performance.now() + GRACE_MS;
  let alive = signalGroup(child, "SIGTERM");
  while (alive && performance.now() < deadline) {
    await sleep(20);
    alive = signalGroup(child, 0);
  }
  if (alive) signalGroup(child, "SIGKILL");
}

/** False when the group is gone. Windows has no groups, and only the command itself is reached. */
function signalGroup(child: ChildProcess, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.platform === "win32" || !child.pid ? child.kill(signal) : process.kill(-child.pid, signal);
  } catch {
    return false;
  }
}
