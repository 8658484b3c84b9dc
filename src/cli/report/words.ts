import type { Child, Defect, Diagnostic, State } from "../../index";
import { oneLine } from "../../text/printable";
import { type Screen, type Tone, wrap } from "./screen";

/** Any row that a report shows. */
export type Shown = Omit<Child, "evidence"> & {
  readonly evidence?: string;
  readonly subagents?: number;
};

export const STATE_TONES: Readonly<Record<State, Tone>> = {
  "needs-input": "alert",
  "waiting-for-user": "yellow",
  failed: "red",
  interrupted: "red",
  "tool-running": "cyan",
  "awaiting-assistant": "cyan",
  unknown: "dim",
};

/** The socket's word for a pi citizen, else the process's; `null` without evidence. */
export function presence({ liveness, process }: Shown): string | null {
  if (liveness !== "unprobed") return liveness;
  return process.status === "unknown" ? null : process.status;
}

export function age(at: string | null, { nowMs }: Screen): string {
  if (at === null) return "-";
  const seconds = Math.max(0, (nowMs - Date.parse(at)) / 1000);
  const [unit, length] =
    seconds < 60 ? ["s", 1] : seconds < 3600 ? ["m", 60] : seconds < 86_400 ? ["h", 3600] : ["d", 86_400];
  return `${Math.floor(seconds / length)}${unit}`;
}

export function selfMark({ isPlain }: Screen): string {
  return isPlain ? "<- me" : "← me";
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The verbs, and why resume is not among them. A live session needs no excuse. */
export function verbs(row: Shown): string {
  const reason = row.resumeBlockedBy;
  const isObvious = reason === null || reason === "target-live" || reason === "not-resumable";
  return [row.verbs.join("|"), isObvious ? "" : `(${reason})`].filter(Boolean).join(" ");
}

/** Diagnostics, then defects; of a long list, the first few. */
export function faults(
  screen: Screen,
  diagnostics: readonly Diagnostic[],
  defects: readonly Defect[],
  most = 5,
): string[] {
  const section = (noun: string, lines: string[]): string[] => {
    if (lines.length === 0) return [];
    const rest = lines.length > most ? [`  and ${lines.length - most} more; --json lists all`] : [];
    return [
      screen.paint("red", plural(lines.length, noun)),
      ...lines.slice(0, most).map((line) => wrap(screen, "  ", line)),
      ...rest,
    ];
  };
  return [
    ...section(
      "diagnostic",
      diagnostics.map(({ reason, path, message }) => `${reason} ${screen.path(path)}: ${message}`),
    ),
    ...section(
      "store defect",
      defects.map(({ reason, file, message }) => `${reason} ${oneLine(file)}: ${message}`),
    ),
  ];
}
