import { homedir } from "node:os";
import { sep } from "node:path";
import { oneLine } from "../../text/printable";
import { isTerminal } from "../output";

/** A colour or weight. */
export type Tone = "plain" | "bold" | "dim" | "red" | "green" | "yellow" | "blue" | "magenta" | "cyan" | "alert";

/** Where a report goes. Text is measured in terminal cells, or in bytes for a pipe, where bytes are what a reader pays for. */
export interface Screen {
  /** `null` for a pipe. */
  readonly columns: number | null;
  /** The window's height, where there is one. */
  readonly lines: number | null;
  /** Whether too many lines push the first ones out of sight. `watch` cuts the last ones instead. */
  readonly scrolls: boolean;
  readonly isPlain: boolean;
  readonly nowMs: number;
  size(text: string): number;
  /** The longest start of the text that fits. */
  fit(text: string, size: number): string;
  paint(tone: Tone, text: string): string;
  /** A printable path, with `~` for the home folder. */
  path(path: string): string;
}

const SGR: Readonly<Record<Tone, string>> = {
  plain: "",
  bold: "1",
  dim: "2",
  red: "31",
  green: "32",
  yellow: "33",
  blue: "94",
  magenta: "35",
  cyan: "36",
  alert: "1;7;33",
};

export async function openScreen(isPlain: boolean): Promise<Screen> {
  const home = homedir();
  const { env } = process;
  const hasTerminal = isTerminal();
  // `watch` pipes our output, and says how large it will show it.
  const columns = (hasTerminal ? process.stdout.columns || 80 : Number(env.COLUMNS)) || null;
  const lines = (hasTerminal ? process.stdout.rows || 24 : columns && Number(env.LINES)) || null;
  const hasColour = hasTerminal && !isPlain && !env.NO_COLOR && env.TERM !== "dumb";
  return {
    ...(columns ? await import("./cells") : { size: Buffer.byteLength, fit: fitBytes }),
    columns,
    lines,
    scrolls: hasTerminal,
    isPlain,
    nowMs: Date.now(),
    paint: (tone, text) => (hasColour && text && SGR[tone] ? `\x1b[${SGR[tone]}m${text}\x1b[0m` : text),
    path: (path) =>
      oneLine(home.length > 1 && (path + sep).startsWith(home + sep) ? `~${path.slice(home.length)}` : path),
  };
}

/** One printable line of at most `size`, which ends in an ellipsis if it was cut. */
export function clip(screen: Screen, text: string, size: number): string {
  const ellipsis = screen.isPlain ? "..." : "…";
  const line = oneLine(text).replace(/…$/, ellipsis);
  if (screen.size(line) <= size) return line;
  const kept = screen.fit(line, size - screen.size(ellipsis));
  return kept && kept + ellipsis;
}

/** A printable path of at most `size`. Its end says the most, so it is the start that goes. */
export function clipPath(screen: Screen, path: string, size: number): string {
  const parts = screen.path(path).split("/").slice(-64);
  let shown = parts.join("/");
  while (screen.size(shown) > size && parts.length > 1) {
    parts.shift();
    shown = `.../${parts.join("/")}`;
  }
  return clip(screen, shown, size);
}

/** A printable text after its label, folded at the edge of a terminal. */
export function wrap(screen: Screen, label: string, text: string, tone: Tone = "plain"): string {
  const indent = screen.size(label);
  const room = Math.max(8, (screen.columns ?? Number.POSITIVE_INFINITY) - indent);
  const lines: string[] = [];
  for (let rest = clip(screen, text, Number.POSITIVE_INFINITY); rest; ) {
    const fitted = screen.fit(rest.slice(0, room * 8), room) || rest;
    const space = fitted === rest ? -1 : rest.lastIndexOf(" ", fitted.length);
    const line = space > fitted.length / 2 ? rest.slice(0, space) : fitted;
    lines.push(screen.paint(tone, line));
    rest = rest.slice(line.length).trimStart();
  }
  return screen.paint("dim", label) + lines.join(`\n${" ".repeat(indent)}`);
}

function fitBytes(text: string, size: number): string {
  if (size >= text.length * 3) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, size))).read);
}
