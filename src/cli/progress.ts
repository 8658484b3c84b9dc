import type { Progress } from "../index";

const QUIET_MS = 500;
const REDRAW_MS = 100;

/** Runs a call over many sessions. Once it has taken half a second, a terminal's stderr shows how far it is. */
export async function withSessionCount<Value>(
  verb: string,
  run: (onProgress: (progress: Progress) => void) => PromiseLike<Value>,
): Promise<Value> {
  let progress: Progress | null = null;
  let shown = "";
  // Spaces erase on every terminal, a dumb one too.
  const show = (text: string): void => {
    if (text !== shown) process.stderr.write(`\r${text.padEnd(shown.length)}${text ? "" : "\r"}`);
    shown = text;
  };
  // Nothing needs winding up, so Ctrl-C ends the process as it would any other.
  const interrupt = (): void => {
    show("");
    process.kill(process.pid, "SIGINT");
  };
  const draw = (): void => {
    if (!process.stderr.isTTY) return;
    if (!shown) process.once("SIGINT", interrupt);
    const text = progress ? `${verb}: ${progress.done} of ${progress.total} sessions` : `${verb}: listing sessions`;
    show(text.slice(0, (process.stderr.columns || 80) - 1));
    timer = setTimeout(draw, REDRAW_MS);
  };
  let timer = setTimeout(draw, QUIET_MS);
  try {
    return await run((latest) => {
      progress = latest;
    });
  } finally {
    clearTimeout(timer);
    process.off("SIGINT", interrupt);
    show("");
  }
}
