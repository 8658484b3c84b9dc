import { openness } from "../../calls/rows/openness";
import { clip, type Screen, type Tone } from "./screen";
import { shortIds } from "./short-ids";
import { glyph, type Mark, OPENNESS_MARKS, PHASE_MARKS } from "./vocabulary";
import { age, type Layout, modelName, notes, remarks, type Shown, titleOf } from "./words";

interface Cell {
  readonly text: string;
  readonly tone: Tone;
}

interface Column {
  /** One for each row. */
  readonly cells: readonly Cell[];
  /** With its gap. A cell that is wider pushes on only its own row. */
  readonly width: number;
  /** It is left out unless titles keep so many cells. */
  readonly spares: number;
}

const WIDE_COLUMNS = 130;
const TITLE_CELLS = 40;
const AMPLE_TITLE_CELLS = 44;
const LONGEST_FOLDER = 24;
const INDENT = "    ";

/** Aligned rows of at most so many cells. A question takes a second line, or else the title's place. */
export function terminalRows(rows: readonly Shown[], screen: Screen, width: number, layout: Layout): string[] {
  const columns = fitting(columnsOf(rows, screen, width, layout), width);
  return rows.map((row, index) => {
    const { text, used } = aligned(columns, index, width, screen);
    if (!row.question) return (text + label(row, width - used, screen)).trimEnd();
    const asks = (room: number): string => screen.paint("yellow", clip(screen, row.question ?? "", room));
    if (layout.isOneLine) return (text + asks(width - used)).trimEnd();
    const hook = `${INDENT}${screen.isPlain ? "`" : "└"} `;
    const title = (text + clip(screen, titleOf(row), width - used)).trimEnd();
    return `${title}\n${screen.paint("dim", hook)}${asks(width - screen.size(hook))}`;
  });
}

function columnsOf(rows: readonly Shown[], screen: Screen, room: number, layout: Layout): Column[] {
  const isWide = room >= WIDE_COLUMNS;
  const folderCells = Math.min(LONGEST_FOLDER, Math.floor(room / 8));
  const ids = shortIds(rows, layout.among ?? rows, false);
  const column = (
    cellOf: (row: Shown, index: number) => Cell,
    { widest = Number.POSITIVE_INFINITY, gap = isWide ? 2 : 1, spares = Number.NEGATIVE_INFINITY } = {},
  ): Column => {
    const cells = rows.map(cellOf);
    const width = cells.reduce((most, { text }) => Math.max(most, Math.min(screen.size(text), widest)), 0);
    return { cells, width: width && width + gap, spares };
  };
  const cell = (text: string | null, most: number, tone: Tone): Cell => ({
    text: clip(screen, text ?? "", most),
    tone,
  });
  const mark = (shown: Mark | null): Cell => cell(shown && glyph(shown, screen), 1, shown?.tone ?? "plain");
  return [
    column(({ phase }) => mark(PHASE_MARKS[phase]), { gap: 1 }),
    column((row) => mark(opennessMark(row)), { gap: 1 }),
    column((_, index) => ({ text: ids[index] ?? "", tone: "bold" }), { widest: isWide ? 14 : 13 }),
    column(({ backend }) => cell(backend === "claude-code" ? "claude" : (backend ?? "-"), 12, "plain"), {
      widest: isWide ? 12 : 7,
    }),
    column(({ phase }) => ({ text: phase, tone: PHASE_MARKS[phase].tone }), { spares: TITLE_CELLS }),
    column(({ lastEventAt }) => ({ text: age(lastEventAt, screen).padStart(3), tone: "dim" })),
    column(({ cwd }) => cell(layout.hasFolder ? folderName(cwd, screen) : "", folderCells, "blue")),
    column(({ branch }) => cell(branch, 16, "magenta"), { spares: AMPLE_TITLE_CELLS }),
    column((row) => ({ text: modelName(row, screen, 12), tone: "dim" }), { spares: AMPLE_TITLE_CELLS }),
    column(
      (row) => ({
        text: remarks(row, screen, layout.hasVerbs === true),
        tone: layout.hasVerbs && row.resumeBlockedBy && row.verbs[0] === "fresh" ? "red" : "green",
      }),
      { widest: layout.hasVerbs ? "resume|fresh".length : 0 },
    ),
  ];
}

function opennessMark(row: Shown): Mark | null {
  const word = openness(row);
  return word && OPENNESS_MARKS[word];
}

/** The columns that must be there and, from the left, those others that leave titles their room. */
function fitting(columns: readonly Column[], width: number): Column[] {
  const isOptional = ({ spares }: Column): boolean => spares > 0;
  let room = columns.reduce((left, column) => (isOptional(column) ? left : left - column.width), width);
  return columns.filter((column) => {
    if (!isOptional(column)) return true;
    const fits = column.width > 0 && room - column.width >= column.spares;
    if (fits) room -= column.width;
    return fits;
  });
}

function aligned(
  columns: readonly Column[],
  index: number,
  width: number,
  screen: Screen,
): { text: string; used: number } {
  let text = "";
  let used = 0;
  let edge = 0;
  for (const column of columns) {
    const cell = column.cells[index] ?? { text: "", tone: "plain" };
    const shown = screen.size(cell.text) <= width - used ? cell.text : clip(screen, cell.text, width - used);
    edge += column.width;
    const end = used + screen.size(shown);
    used = Math.min(width, Math.max(edge, shown ? end + 1 : end));
    text += screen.paint(cell.tone, shown) + " ".repeat(used - end);
  }
  return { text, used };
}

/** The title, and after it as much as fits of what the phase leaves unsaid. */
function label(row: Shown, room: number, screen: Screen): string {
  const title = clip(screen, titleOf(row), room);
  const isPlainlySo = row.phase !== "stopped" && (row.phase !== "unknown" || row.state === "unknown");
  const detail = isPlainlySo ? notes(row) : [row.error ? `${row.state}: ${row.error}` : row.state];
  const gap = title && "  ";
  const left = room - screen.size(title + gap);
  return left < 8
    ? title
    : `${title}${detail.length ? gap : ""}${screen.paint("dim", clip(screen, detail.join(", "), left))}`;
}

function folderName(cwd: string | null, screen: Screen): string {
  return cwd === null ? "-" : (screen.path(cwd).split(/[\\/]/).findLast(Boolean) ?? cwd);
}
