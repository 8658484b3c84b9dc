import { oneLine } from "../../text/printable";
import { clip, type Screen, type Tone } from "./screen";
import { age, presence, type Shown, STATE_TONES, selfMark, verbs } from "./words";

interface Cell {
  readonly text: string;
  readonly tone: Tone;
}

interface Line {
  readonly cells: readonly Cell[];
  readonly label: string;
}

// Positions in `cellsOf`.
const MODEL = 7;
const VERBS = 8;
const WIDE_COLUMNS = 130;
// Keeps 24 piped rows, with their folders and the lines around them, under 4 KB.
const PIPED_ROW_BYTES = 152;
const GLYPHS: Readonly<Record<string, readonly [fancy: string, plain: string, tone: Tone]>> = {
  alive: ["●", "+", "green"],
  running: ["●", "+", "green"],
  dormant: ["○", "-", "dim"],
  gone: ["○", "-", "dim"],
  indeterminate: ["?", "?", "yellow"],
};

/** Whether there is room only for glyphs and short ids. */
export function isNarrow({ columns }: Screen): boolean {
  return columns !== null && columns < WIDE_COLUMNS;
}

/** What the glyphs of a narrow screen mean. */
export function legend({ isPlain }: Screen): string {
  return isPlain ? "+ live, - not running, ? unclear" : "● live, ○ not running, ? unclear";
}

/**
 * One line for each row: aligned and fitted on a terminal, compact in a pipe. `spent` is what the caller adds around
 * them: cells before each line on a terminal, bytes in all in a pipe.
 */
export function rowLines(rows: readonly Shown[], screen: Screen, spent = 0): string[] {
  const ids = shortIds(rows, screen);
  const table = rows.map((row, index) => ({ cells: cellsOf(row, ids[index] ?? "", screen), label: labelOf(row) }));
  return screen.columns === null ? compact(table, screen, spent) : aligned(table, screen, screen.columns - spent);
}

function compact(table: readonly Line[], screen: Screen, spent: number): string[] {
  const starts = table.map(({ cells }) => `${cells.flatMap(({ text }) => text || []).join(" ")}  `);
  const left = PIPED_ROW_BYTES * Math.max(24, table.length) - spent - screen.size(starts.join("\n"));
  const room = Math.min(100, Math.floor(left / table.length));
  return table.map(({ label }, index) => (starts[index] + clip(screen, label, room)).trimEnd());
}

function aligned(table: readonly Line[], screen: Screen, columns: number): string[] {
  const gap = isNarrow(screen) ? 1 : 2;
  const widths: number[] = [];
  for (const { cells } of table) {
    for (const [at, { text }] of cells.entries()) widths[at] = Math.max(widths[at] ?? 0, screen.size(text));
  }
  // One long reason must not push every label aside.
  widths[VERBS] = Math.min(widths[VERBS] ?? 0, isNarrow(screen) ? 0 : "resume|fresh".length);

  return table.map(({ cells, label }) => {
    const spans = cells.map(({ text }, at) => {
      const width = Math.max(widths[at] ?? 0, screen.size(text));
      return width && width + (at === VERBS ? 2 : gap);
    });
    // Why resume is blocked matters more than the model.
    const isCrowded = cells[VERBS]?.text && spans.reduce((sum, span) => sum + span) - 2 > columns;
    let line = "";
    let room = columns;
    for (const [at, { text, tone }] of cells.entries()) {
      if (at === MODEL && isCrowded) continue;
      const span = Math.min(spans[at] ?? 0, room);
      const shown = screen.size(text) <= room ? text : clip(screen, text, room);
      line += screen.paint(tone, shown) + " ".repeat(span - screen.size(shown));
      room -= span;
    }
    return (line + clip(screen, label, room)).trimEnd();
  });
}

function cellsOf(row: Shown, id: string, screen: Screen): Cell[] {
  const narrow = isNarrow(screen);
  const word = presence(row) ?? "";
  const [fancy, plain, tone] = GLYPHS[word] ?? ["", "", "dim"];
  const me = selfMark(screen);
  const evidence = row.evidence === "time-adjacent" ? "time-adjacent(a guess)" : row.evidence;
  return [
    { text: row.state === "needs-input" ? "!" : " ", tone: row.state === "needs-input" ? "alert" : "plain" },
    { text: narrow ? (screen.isPlain ? plain : fancy) : "", tone },
    { text: id, tone: "bold" },
    {
      text: clip(screen, narrow ? (row.backend ?? "-").replace("-code", "") : (row.backend ?? "-"), 12),
      tone: "plain",
    },
    { text: narrow ? "" : word, tone },
    { text: row.state, tone: STATE_TONES[row.state] },
    { text: age(row.lastEventAt, screen), tone: "dim" },
    { text: modelName(row, screen), tone: "dim" },
    {
      text: [row.isSelf && me, evidence, verbs(row)].filter(Boolean).join(" "),
      tone: row.resumeBlockedBy && row.verbs[0] === "fresh" ? "red" : "green",
    },
  ];
}

function modelName({ model }: Shown, screen: Screen): string {
  if (!model) return "-";
  const name = isNarrow(screen)
    ? clip(screen, model.id.replace(/^(?:claude|gemini)-|-\d{8}$/g, ""), 11)
    : clip(screen, model.id, 25);
  return model.source === "record" ? `${name}*` : name;
}

function labelOf(row: Shown): string {
  const notes = [
    [...new Set(row.pendingTools)].join(","),
    row.backgroundAgents && `${row.backgroundAgents} in background`,
    row.subagents && `${row.subagents} sub`,
  ].filter(Boolean);
  return `${notes.length ? `[${notes.join("; ")}] ` : ""}${row.title ?? row.task ?? ""}`;
}

/** For each row, a short selector that no other of these rows answers to. */
function shortIds(rows: readonly Shown[], screen: Screen): string[] {
  const short = rows.map(({ gardenId, nativeId }) => {
    if (gardenId) return isNarrow(screen) ? gardenId.slice(-6) : gardenId;
    // A version 7 UUID starts with its time, so eight digits are shared by a minute's sessions.
    return (nativeId ?? "").slice(0, /^[0-9a-f]{8}-[0-9a-f]{4}-7/.test(nativeId ?? "") ? 13 : 8);
  });
  const counts = new Map<string, number>();
  for (const id of short) counts.set(id, (counts.get(id) ?? 0) + 1);
  return short.map((id, index) =>
    oneLine(counts.get(id) === 1 ? id : (rows[index]?.gardenId ?? rows[index]?.nativeId ?? id)).slice(0, 64),
  );
}
