import { isLive } from "../../calls/rows/row";
import type { Listing, Row } from "../../index";
import { headline, legend, tally } from "./headline";
import { rowLines } from "./rows";
import { clip, type Screen } from "./screen";
import { faultCounts, faults } from "./words";

/** How much of the listing is drawn. */
interface Plan {
  /** How many of the rows that are not current. */
  readonly others: number;
  readonly notes: readonly string[];
  readonly isOneLine?: boolean;
}

/** For the shell's prompt, which may have two. */
const PROMPT_LINES = 2;

/** Bare `sitrep`: rows by urgency. In a window, and unless `showsAll`, as many as fit. */
export function overviewReport(listing: Listing, screen: Screen, showsAll: boolean): string {
  const { rows, omitted } = listing;
  const top = headline(rows, omitted, screen);
  const notes = [...legend(rows, screen), ...faults(screen, listing.diagnostics, listing.defects)];
  if (screen.lines === null) return [top, ...rowLines(rows, screen, 0, { hasFolder: true }), ...notes].join("\n");

  const room = screen.lines - PROMPT_LINES - heightOf([top]);
  const current = rows.filter(isCurrent);
  const others = rows.filter((row) => !isCurrent(row));
  const whole: Plan = { others: others.length, notes };
  const plan = showsAll ? whole : fitted(whole, current, room, listing, screen);

  const layout = { hasFolder: true, isOneLine: plan.isOneLine ?? false, among: rows };
  const lines = rowLines([...current, ...others.slice(0, plan.others)], screen, 0, layout);
  if (current.length > 0 && plan.others > 0) lines.splice(current.length, 0, "");
  const below = [...fold(others.slice(plan.others), screen), ...plan.notes];
  // What is taller than a terminal is turned upside down, so that it is the least urgent rows that scroll off.
  const scrolls = screen.scrolls && heightOf([...lines, ...below]) > room;
  return (scrolls ? [...below, ...lines.toReversed(), top] : [top, ...lines, ...below]).join("\n");
}

/** These are never folded. */
function isCurrent(row: Row): boolean {
  return row.phase === "blocked" || row.phase === "working" || isLive(row);
}

/** Gives up, in turn: the text of faults, rows that are not current, the legend, and the questions' own lines. */
function fitted(whole: Plan, current: readonly Row[], room: number, listing: Listing, screen: Screen): Plan {
  const left = room - current.length - current.filter(({ question }) => question).length;
  const gap = current.length > 0 && whole.others > 0 ? 1 : 0;
  const takesAll = (notes: readonly string[]): boolean => gap + whole.others + heightOf(notes) <= left;
  if (takesAll(whole.notes)) return whole;

  const counts = faultCounts(listing.diagnostics, listing.defects);
  const brief = counts ? [screen.paint("red", clip(screen, `${counts}; -a names them`, screen.columns ?? 0))] : [];
  const notes = [...legend(listing.rows, screen), ...brief];
  if (takesAll(notes)) return { others: whole.others, notes };

  const leftByFold = left - (whole.others > 0 ? 1 : 0);
  const spare = leftByFold - heightOf(notes);
  if (spare >= 0) return { others: Math.max(0, spare - gap), notes };
  return { others: 0, notes: brief, isOneLine: leftByFold < brief.length };
}

function fold(rows: readonly Row[], screen: Screen): string[] {
  if (rows.length === 0) return [];
  const [count, advice] = [`${rows.length} more`, "; -a shows them"];
  const full = `${count}: ${tally(rows)}${advice}`;
  const columns = screen.columns ?? 0;
  return [clip(screen, full.length <= columns ? full : count + advice, columns)];
}

function heightOf(texts: readonly string[]): number {
  return texts.reduce((sum, text) => sum + text.split("\n").length, 0);
}
