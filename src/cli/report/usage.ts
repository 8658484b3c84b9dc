import type { Grouping, Usage, UsageTotals } from "../../index";
import { oneLine } from "../../text/printable";
import { clip, clipPath, type Screen, wrap } from "./screen";
import { faults, plural } from "./words";

interface Column {
  readonly heading: string;
  readonly cell: (totals: UsageTotals, number: (count: number) => string) => string;
}

const COLUMNS: readonly Column[] = [
  { heading: "requests", cell: ({ requests }) => grouped(requests) },
  { heading: "input", cell: ({ input }, number) => number(input) },
  { heading: "output", cell: ({ output }, number) => number(output) },
  { heading: "cache read", cell: ({ cacheRead }, number) => number(cacheRead) },
  { heading: "cache write", cell: ({ cacheWrite }, number) => number(cacheWrite) },
  { heading: "cost", cell: cost },
];
/** On a narrow terminal, columns give way in this order. */
const DISPENSABLE = ["cache write", "cache read", "input", "output", "requests"];
const GAP = "  ";
const LEAST_KEY_CELLS = 13;
const BAR_CELLS = { least: 6, most: 16 };
const EIGHTHS = " ▏▎▍▌▋▊▉";

/** `usage`: a table with a total, and what the figures leave out. */
export function usageReport(usage: Usage, screen: Screen, by: Grouping): string {
  const { groups, total, since, uncounted, diagnostics } = usage;
  const window = since === null ? "" : ` since ${since.slice(0, 16).replace("T", " ")} UTC`;
  const notes = [
    groups.length === 0 && `No requests${window}${since === null ? "" : "; --since and --all reach further back"}.`,
    groups.length > 0 && `Requests${window || " of all time"}. Cost is a list-price estimate, not a bill.`,
    total.unpriced > 0 &&
      `* ${plural(total.unpriced, "request")} unpriced, and not in the cost: the model has no known price.`,
    uncounted.length > 0 && `Not counted, because they record no tokens: sessions of ${uncounted.join(", ")}.`,
  ];
  return [
    ...(groups.length > 0 ? table(usage, screen, by) : []),
    ...notes.flatMap((note) => (note ? wrap(screen, "", note, groups.length > 0 ? "dim" : "plain") : [])),
    ...faults(screen, diagnostics, []),
  ].join("\n");
}

function table({ groups, total }: Usage, screen: Screen, by: Grouping): string[] {
  const nameOf = (key: string | null): string =>
    key === null ? "(unknown)" : by === "project" ? screen.path(key) : oneLine(key);
  const keys = [by, ...groups.map(({ key }) => nameOf(key)), "total"];
  const cells = screen.columns ?? Number.POSITIVE_INFINITY;
  let columns = COLUMNS.map(({ heading, cell }) =>
    alignRight([heading, ...[...groups, total].map((each) => cell(each, screen.columns ? abridged : grouped))]),
  );
  const roomLeft = (): number => columns.reduce((room, [heading = ""]) => room - GAP.length - heading.length, cells);
  const widestKey = keys.reduce((widest, key) => Math.max(widest, screen.size(key)), 0);
  for (const heading of DISPENSABLE) {
    if (roomLeft() < Math.min(widestKey, LEAST_KEY_CELLS))
      columns = columns.filter(([each]) => each?.trim() !== heading);
  }
  const leastBar = GAP.length + BAR_CELLS.least;
  const keyCells = Math.min(widestKey, roomLeft(), Math.max(LEAST_KEY_CELLS, roomLeft() - leastBar));
  const barCells = screen.columns ? Math.min(BAR_CELLS.most, roomLeft() - keyCells - GAP.length) : 0;
  const bars = barCells >= BAR_CELLS.least ? barsOf(groups, barCells, screen) : [];
  return keys.map((key, row) => {
    const name = by === "project" ? clipPath(screen, key, keyCells) : clip(screen, key, keyCells);
    const line = [
      name + " ".repeat(Math.max(0, keyCells - screen.size(name))),
      ...columns.map((column) => column[row]),
    ].join(GAP);
    const bar = bars[row - 1];
    const tone = row === 0 ? "dim" : row === keys.length - 1 ? "bold" : "plain";
    return screen.paint(tone, line) + (bar ? GAP + screen.paint("cyan", bar) : "");
  });
}

/** By cost; by output where nothing has a price. */
function barsOf(groups: readonly UsageTotals[], cells: number, { isPlain }: Screen): string[] {
  const isPriced = groups.some(({ costUsd }) => costUsd > 0);
  const sizes = groups.map(({ costUsd, output }) => (isPriced ? costUsd : output));
  const largest = sizes.reduce((most, size) => Math.max(most, size), 0);
  return sizes.map((size) => {
    const eighths = size && Math.ceil((size / largest) * cells * 8);
    return isPlain ? "#".repeat(Math.ceil(eighths / 8)) : `${"█".repeat(eighths >> 3)}${EIGHTHS[eighths % 8]}`.trim();
  });
}

function alignRight(cells: readonly string[]): string[] {
  const width = cells.reduce((widest, cell) => Math.max(widest, cell.length), 0);
  return cells.map((cell) => cell.padStart(width));
}

function cost({ costUsd, requests, unpriced }: UsageTotals): string {
  const dollars = costUsd > 0 && costUsd < 0.005 ? "<$0.01" : `$${grouped(costUsd.toFixed(2))}`;
  return unpriced === 0 ? dollars : `*${unpriced === requests ? "-" : dollars}`;
}

// `toLocaleString` would load ICU's tables, which takes longer than the table does.
function grouped(number: number | string): string {
  return String(number).replace(/\B(?=(?:\d{3})+(?:\.|$))/g, ",");
}

function abridged(count: number): string {
  const power = [1e12, 1e9, 1e6, 1e3].findIndex((unit) => count >= unit * 0.9995);
  return power < 0 ? String(count) : `${(count / 1000 ** (4 - power)).toPrecision(3)}${"TBMK"[power]}`;
}
