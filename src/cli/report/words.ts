import type { Child, Defect, Diagnostic } from "../../index";
import { oneLine } from "../../text/printable";
import { clip, type Screen, wrap } from "./screen";

/** Any row that a report shows. */
export type Shown = Omit<Child, "evidence"> & {
  readonly evidence?: string;
  readonly subagents?: number;
};

/** What differs between the reports that show rows. */
export interface Layout {
  /** Each row names its folder, since no heading does. */
  readonly hasFolder?: boolean;
  /** entwurf's verbs are shown on a terminal too. */
  readonly hasVerbs?: boolean;
  /** A question gets no line of its own. */
  readonly isOneLine?: boolean;
  /** All the sessions that an id must be told from, where only some are shown. */
  readonly among?: readonly Shown[];
}

export function titleOf({ title, task }: Shown): string {
  return title ?? task ?? "";
}

/** What is at work in a session. */
export function notes({ pendingTools, backgroundAgents, subagents }: Shown): string[] {
  return [
    [...new Set(pendingTools)].join(","),
    backgroundAgents ? `${backgroundAgents} in background` : "",
    subagents ? `${subagents} sub` : "",
  ].filter(Boolean);
}

/** Whether the row is the caller's, why it is a child, and its verbs. */
export function remarks(row: Shown, screen: Screen, hasVerbs: boolean): string {
  const evidence = row.evidence === "time-adjacent" ? "time-adjacent(a guess)" : row.evidence;
  return [row.isSelf && selfMark(screen), evidence, hasVerbs && verbs(row)].filter(Boolean).join(" ");
}

/** On a terminal, without the family that the harness implies. */
export function modelName({ model }: Shown, screen: Screen, size: number): string {
  if (!model) return "-";
  const undated = model.id.replace(/-\d{8}$/, "");
  const name = clip(screen, screen.columns ? undated.replace(/^(?:claude|gemini)-/, "") : undated, size);
  return model.source === "record" ? `${name}*` : name;
}

/** To the second, in UTC. */
export function timestamp(at: string): string {
  return at.replace(/\.\d+Z$/, "Z");
}

export function age(at: string | null, { nowMs }: Screen): string {
  if (at === null) return "-";
  const seconds = Math.max(0, (nowMs - Date.parse(at)) / 1000);
  if (seconds < 60) return `${Math.floor(seconds)}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  if (seconds < 86_400) return `${Math.floor(seconds / 3600)}h`;
  return `${Math.floor(seconds / 86_400)}d`;
}

export function selfMark({ isPlain }: Screen): string {
  return isPlain ? "<- me" : "← me";
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The verbs, and why resume is not among them. A session that runs, or may, needs no excuse. */
export function verbs(row: Shown): string {
  const reason = row.resumeBlockedBy;
  const isObvious =
    reason === null ||
    reason === "target-live" ||
    reason === "not-resumable" ||
    (reason === "target-indeterminate" && !row.gardenId);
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

/** The headings of `faults` alone; empty if there are none. */
export function faultCounts(diagnostics: readonly Diagnostic[], defects: readonly Defect[]): string {
  const counts = [
    diagnostics.length && plural(diagnostics.length, "diagnostic"),
    defects.length && plural(defects.length, "store defect"),
  ];
  return counts.filter(Boolean).join(", ");
}
