import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { parseLsof, parsePs } from "./ps-output";
import type { ListedProcess, ProcessFiles } from "./system";

/** Where a tool may be, and how long it may take. */
export interface Tool {
  readonly paths: readonly string[];
  readonly timeoutMs: number;
}

const PS: Tool = { paths: ["/bin/ps", "/usr/bin/ps"], timeoutMs: 1500 };
const LSOF: Tool = { paths: ["/usr/sbin/lsof", "/usr/bin/lsof", "/usr/local/sbin/lsof"], timeoutMs: 1500 };

export async function listByPs(signal?: AbortSignal, ps: Tool = PS): Promise<ListedProcess[] | null> {
  const columns = ["pid=", "ppid=", "stat=", "lstart=", "args="].flatMap((column) => ["-o", column]);
  const ran = await run(ps, ["-A", "-ww", ...columns], signal);
  const listed = ran?.code === 0 ? parsePs(ran.output) : null;
  // A table without us in it is not the whole table.
  return listed?.some(({ pid }) => pid === process.pid) ? listed.filter(({ pid }) => pid !== process.pid) : null;
}

export async function filesByLsof(
  pids: readonly number[],
  signal?: AbortSignal,
  lsof: Tool = LSOF,
): Promise<ProcessFiles[] | null> {
  // Our own pid tells an lsof that was refused from one that had nothing to show.
  const ran = await run(lsof, ["-n", "-P", "-w", "-a", "-p", [process.pid, ...pids].join(), "-F", "pfan"], signal);
  // It exits with 1 when any of the processes has ended, and the rest of its output holds.
  const files = parseLsof(ran?.output ?? "");
  return files.some(({ pid }) => pid === process.pid) ? files.filter(({ pid }) => pids.includes(pid)) : null;
}

/** `null` when the tool is missing, refused, killed or slow. It is not waited for then: it may hang on a dead mount. */
function run(tool: Tool, args: string[], signal?: AbortSignal): Promise<{ code: number; output: string } | null> {
  const path = process.platform === "win32" ? undefined : tool.paths.find((each) => existsSync(each));
  if (path === undefined || signal?.aborted) return Promise.resolve(null);
  return new Promise<{ code: number; output: string } | null>((resolve) => {
    const child = spawn(path, args, { env: { LC_ALL: "C", TZ: "UTC" }, stdio: ["ignore", "pipe", "ignore"] });
    const chunks: Buffer[] = [];
    const finish = (code: number | null): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
      resolve(code === null ? null : { code, output: Buffer.concat(chunks).toString() });
    };
    const giveUp = (): void => {
      child.kill("SIGKILL");
      child.stdout.destroy();
      child.unref();
      finish(null);
    };
    const timer = setTimeout(giveUp, tool.timeoutMs);
    signal?.addEventListener("abort", giveUp);
    child.on("error", () => finish(null)).on("close", finish);
    child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
  }).catch(() => null);
}
