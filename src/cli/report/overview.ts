import { isLive } from "../../calls/rows/row";
import type { Listing, Row } from "../../index";
import { headline, legend, tally } from "./headline";
import { rowLines } from "./rows";
import { clip, type Screen } from "./screen";
import { faultCounts, faults } from "./words";

/** For the shell's prompt, which may have two. */
const PROMPT_LINES = 2;

/** Bare `sitrep`: rows by urgency. In a window, and unless `showsAll`, as many as fit. */
export function overviewReport(listing: Listing, screen: Screen, showsAll: boolean): string {
  const { rows, omitted, diagnostics, defects } = listing;
  const top = headline(rows, omitted, screen);
  const everyFault = faults(screen, diagnostics, defects);
  const linesOf = (shown: readonly Row[], isOneLine = false): string[] =>
    rowLines(shown, screen, 0, { hasFolder: true, isOneLine, among: rows });
  if (screen.lines === null) return [top, ...linesOf(rows), ...legend(rows, screen), ...everyFault].join("\n");

  const height = screen.lines - PROMPT_LINES;
  const current = rows.filter(isCurrent);
  const ordered = [...current, ...rows.filter((row) => !isCurrent(row))];
  const notes = [...legend(rows, screen), ...everyFault];
  const questions = current.filter(({ question }) => question).length;
  if (showsAll || heightOf([top, ...notes]) + rows.length + questions <= height)
    return arranged(top, linesOf(ordered), notes, screen);

  const counts = faultCounts(diagnostics, defects);
  const brief = counts ? [screen.paint("red", clip(screen, `${counts}; -a names them`, screen.columns ?? 0))] : [];
  const key = legend(rows, screen);
  const foldLines = current.length < rows.length ? 1 : 0;
  const spare = height - heightOf([top, ...brief, ...key]) - foldLines - current.length - questions;
  const shown = ordered.slice(0, current.length + Math.max(0, spare));
  const below = [...fold(ordered.slice(shown.length), screen), ...(spare < 0 ? [] : key), ...brief];
  const isOneLine = heightOf([top, ...below]) + shown.length + questions > height;
  return arranged(top, linesOf(shown, isOneLine), below, screen);
}

/** These are never folded. */
function isCurrent(row: Row): boolean {
  return row.phase === "blocked" || row.phase === "working" || isLive(row);
}

function fold(rows: readonly Row[], screen: Screen): string[] {
  if (rows.length === 0) return [];
  const [count, advice] = [`${rows.length} more`, "; -a shows them"];
  const full = `${count}: ${tally(rows)}${advice}`;
  const columns = screen.columns ?? 0;
  return [clip(screen, full.length <= columns ? full : count + advice, columns)];
}

/** What is taller than a terminal is turned upside down, so that it is the least urgent rows that scroll off. */
function arranged(top: string, rows: readonly string[], notes: readonly string[], screen: Screen): string {
  const lines = [top, ...rows, ...notes];
  const scrolls = screen.scrolls && heightOf(lines) > (screen.lines ?? 0) - PROMPT_LINES;
  return (scrolls ? [...notes, ...rows.toReversed(), top] : lines).join("\n");
}

function heightOf(texts: readonly string[]): number {
  return texts.reduce((sum, text) => sum + text.split("\n").length, 0);
}
