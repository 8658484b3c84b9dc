import { isTerminal, namesInJoined } from "./process-names";
import type { ListedProcess, ProcessFiles } from "./system";

const PS_LINE = /^ *(\d+) +(\d+) +(\S+) +(\w{3} \w{3} +\d+ \d\d:\d\d:\d\d \d{4})(?: +(.*))?$/;

/** Reads the columns pid, ppid, stat, lstart and args. `null` when a line is in another form, and might hide an agent. */
export function parsePs(output: string): ListedProcess[] | null {
  const listed: ListedProcess[] = [];
  for (const line of output.split("\n").filter(Boolean)) {
    const [, pid, parent, state, started, command = ""] = PS_LINE.exec(line) ?? [];
    if (state === undefined) {
      // macOS has no start time for a zombie.
      if (/^ *\d+ +\d+ +Z/.test(line)) continue;
      return null;
    }
    if (state.startsWith("Z")) continue;
    const epochMs = Date.parse(`${started} UTC`) || null;
    const status = { ticks: null, epochMs, parentPid: Number(parent), isSuspended: state.startsWith("T") };
    listed.push({ pid: Number(pid), names: namesInJoined(command), status });
  }
  return listed;
}

/** Reads `lsof -F pfan`. A process whose descriptors were refused is left out. */
export function parseLsof(output: string): ProcessFiles[] {
  return output.split(/^p(?=\d+$)/m).flatMap((record) => {
    const files = record.split(/^f/m).slice(1).map(fileIn);
    const cwd = files.find(({ descriptor }) => descriptor === "cwd")?.path;
    // Linux's lsof prints `NOFD` in place of what it may not read.
    if (cwd === undefined || files.some(({ descriptor }) => descriptor === "NOFD")) return [];
    const open = files.filter(({ descriptor, path }) => /^\d+$/.test(descriptor) && path.startsWith("/"));
    return {
      pid: Number.parseInt(record, 10),
      cwd,
      terminal: open.find(({ descriptor, path }) => descriptor === "0" && isTerminal(path))?.path ?? null,
      open: open.map(({ path, isWritable }) => ({ path, isWritable })),
    };
  });
}

function fileIn(record: string): { descriptor: string; path: string; isWritable: boolean } {
  const [descriptor = "", ...fields] = record.split("\n");
  const name = fields.find((field) => field.startsWith("n"))?.slice(1) ?? "";
  return { descriptor, path: unescaped(name), isWritable: fields.includes("aw") || fields.includes("au") };
}

// In the C locale, lsof prints each byte beyond ASCII as `\xNN`.
function unescaped(name: string): string {
  return name.replace(/\\\\|(?:\\x[0-9a-f]{2})+/g, (escaped) =>
    escaped === "\\\\" ? "\\" : Buffer.from(escaped.replaceAll("\\x", ""), "hex").toString(),
  );
}
