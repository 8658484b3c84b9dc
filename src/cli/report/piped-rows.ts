import { clip, clipPath, type Screen } from "./screen";
import { shortIds } from "./short-ids";
import { presence } from "./vocabulary";
import { age, type Layout, modelName, notes, remarks, type Shown, titleOf } from "./words";

// Keeps 24 rows, with their folders and the lines around them, under 4 KB.
const ROW_BYTES = 152;
const LONGEST_LABEL = 100;
const FOLDER_BYTES = 32;
const MODEL_BYTES = 20;
/** How many labels' room a row with a question gets. */
const QUESTION_SHARES = 3;

/** A line for each row, in words, for a reader that pays by the byte. The caller has `spent` some of them. */
export function pipedRows(rows: readonly Shown[], screen: Screen, spent: number, layout: Layout): string[] {
  const ids = shortIds(rows, layout.among ?? rows, true);
  const starts = rows.map((row, index) => startOf(row, ids[index] ?? "", screen, layout));
  const left = ROW_BYTES * Math.max(24, rows.length) - spent - screen.size(starts.join("\n"));
  const shares = rows.reduce((sum, { question }) => sum + (question ? QUESTION_SHARES : 1), 0);
  const room = Math.min(LONGEST_LABEL, Math.floor(left / shares));
  return rows.map((row, index) => (starts[index] + labelOf(row, room, screen)).trimEnd());
}

function startOf(row: Shown, id: string, screen: Screen, { hasFolder }: Layout): string {
  const words = [
    id,
    clip(screen, row.backend ?? "-", 12),
    presence(row).join(","),
    ...new Set([row.phase, row.state]),
    age(row.lastEventAt, screen),
    modelName(row, screen, MODEL_BYTES),
    hasFolder && row.cwd && clipPath(screen, row.cwd, FOLDER_BYTES),
    remarks(row, screen, true),
  ];
  return `${row.phase === "blocked" ? "!" : " "} ${words.filter(Boolean).join(" ")}  `;
}

function labelOf(row: Shown, room: number, screen: Screen): string {
  if (row.question) {
    const title = clip(screen, titleOf(row), room);
    const asks = `${title && " "}asks: ${row.question}`;
    return clip(screen, title + asks, room * QUESTION_SHARES);
  }
  const atWork = notes(row).join("; ");
  const label = atWork ? `[${atWork}] ${titleOf(row)}` : titleOf(row);
  const withBranch = clip(screen, row.branch ? `${label} @${row.branch}` : label, Number.POSITIVE_INFINITY);
  return screen.size(withBranch) <= room ? withBranch : clip(screen, label, room);
}
