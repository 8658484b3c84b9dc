import type { Listing, Row, State, Trace } from "../../index";
import { isNarrow, legend, rowLines } from "./rows";
import { clip, type Screen, wrap } from "./screen";
import { faults, plural, presence, type Shown } from "./words";

const TALLIES: readonly (readonly [string, readonly State[]])[] = [
  ["blocked on you", ["needs-input"]],
  ["working", ["tool-running", "awaiting-assistant"]],
  ["finished", ["waiting-for-user"]],
  ["stopped", ["interrupted", "failed"]],
];
const PIPED_FOLDER_BYTES = 60;

/** `situation` and `map`: rows by folder, in the order of each folder's first row. */
export function listingReport({ rows, omitted, defects, diagnostics, searched }: Listing, screen: Screen): string {
  const tail = faults(screen, diagnostics, defects);
  if (rows.length + omitted === 0) {
    const hint = "No sessions to show; --since and --all reach further back. Looked in:";
    return [wrap(screen, "", hint), ...searched.map((folder) => wrap(screen, "  ", screen.path(folder))), ...tail].join(
      "\n",
    );
  }
  const folders = new Map<string, { heading: string; lines: string[] }>();
  const groups = rows.map(({ cwd }) => {
    const group = folders.get(folderKey(cwd)) ?? { heading: heading(cwd, screen), lines: [] };
    folders.set(folderKey(cwd), group);
    return group;
  });
  const headingBytes = screen.size([...folders.values()].map((group) => group.heading).join("\n"));
  for (const [index, line] of rowLines(rows, screen, screen.columns ? 0 : headingBytes).entries())
    groups[index]?.lines.push(line);
  const body = [...folders.values()].flatMap((group) => [screen.paint("bold", group.heading), ...group.lines]);
  return [wrap(screen, "", tally(rows, omitted)), ...body, ...key(rows, screen), ...tail].join("\n");
}

/** `trace`: the parent, and a branch for each child and each unanswered launch. */
export function traceReport({ parent, children, unanswered, diagnostics }: Trace, screen: Screen): string {
  const [branch, last] = screen.isPlain ? ["|-", "`-"] : ["├─", "└─"];
  const [top, ...below] = rowLines([parent, ...children.map((child) => ({ ...child, verbs: [] }))], screen, 2);
  const leaves = [...below, ...unanswered.map(({ nonce }) => ` ${screen.paint("yellow", "unanswered")} ${nonce}`)];
  const tree = leaves.map((line, index) => screen.paint("dim", index === leaves.length - 1 ? last : branch) + line);
  const none =
    parent.identity === "verified" ? "No children." : "The transcript is not verified, so it was not searched.";
  return [
    `  ${top}`,
    ...(tree.length ? tree : [none]),
    ...key([parent, ...children], screen),
    ...faults(screen, diagnostics, []),
  ].join("\n");
}

function tally(rows: readonly Row[], omitted: number): string {
  const counts = TALLIES.flatMap(([name, states]) => {
    const count = rows.filter(({ state }) => states.includes(state)).length;
    return count ? [`${count} ${name}`] : [];
  });
  const more = omitted ? `; ${omitted} more past --limit` : "";
  return `${plural(rows.length, "session")}${counts.length ? ": " : ""}${counts.join(", ")}${more}`;
}

function key(rows: readonly Shown[], screen: Screen): string[] {
  const notes = [
    isNarrow(screen) && rows.some(presence) && legend(screen),
    rows.some(({ model }) => model?.source === "record") && "* the record's model",
  ].filter(Boolean);
  return notes.length ? [wrap(screen, "", notes.join(", "), "dim")] : [];
}

// The end of a path says the most, so it is the start that goes.
function heading(cwd: string | null, screen: Screen): string {
  const room = screen.columns ?? PIPED_FOLDER_BYTES;
  const parts = (cwd === null ? "(unknown folder)" : screen.path(cwd)).split("/").slice(-64);
  let shown = parts.join("/");
  while (screen.size(shown) > room && parts.length > 1) {
    parts.shift();
    shown = `.../${parts.join("/")}`;
  }
  return clip(screen, shown, room);
}

// Windows and macOS take these spellings for one folder.
function folderKey(cwd: string | null): string {
  return /^(?:[a-z]:[\\/]|\/Users\/)/i.test(cwd ?? "") ? (cwd ?? "").normalize().toLowerCase() : (cwd ?? "");
}
