import { oneLine } from "../../text/printable";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const CLEAR_LINE = "\r\x1b[K";

/** From now on, Ctrl-C and its kin abort this signal instead of the process, which can then clean up. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of STOP_SIGNALS) process.on(name, () => controller.abort());
  return controller.signal;
}

/** Waits for a turn, counting its seconds on a terminal. */
export async function withProgress<Value>(host: string, turn: PromiseLike<Value>): Promise<Value> {
  if (!process.stderr.isTTY) return turn;
  const started = performance.now();
  const [lineStart, lineEnd] = process.env.TERM === "dumb" ? ["\r", "\n"] : [CLEAR_LINE, CLEAR_LINE];
  const draw = (): void => {
    const seconds = Math.round((performance.now() - started) / 1000);
    process.stderr.write(`${lineStart}Waiting for ${oneLine(host)}: ${seconds} s (Ctrl-C stops it)`);
  };
  // A terminal that has hung up fails every write, and the turn must still be wound up.
  process.stderr.on("error", () => {});
  draw();
  const timer = setInterval(draw, 1000);
  try {
    return await turn;
  } finally {
    clearInterval(timer);
    process.stderr.write(lineEnd);
  }
}
