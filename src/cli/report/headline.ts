// The lines above and below the rows.

import { type Openness, openness } from "../../calls/rows/openness";
import type { Phase } from "../../index";
import { type Screen, wrap } from "./screen";
import { glyph, OPENNESS_MARKS, PHASE_MARKS } from "./vocabulary";
import { plural, type Shown } from "./words";

/** How many rows are in each phase. On a terminal it is also the key to their marks. */
export function headline(rows: readonly Shown[], omitted: number, screen: Screen): string {
  const total = `${plural(rows.length, "session")}${rows.length ? ": " : ""}`;
  const more = omitted ? `; ${omitted} more past --limit` : "";
  const marked = (paint: Screen["paint"]): string =>
    countsOf(rows)
      .map(([phase, text]) => paint(PHASE_MARKS[phase].tone, `${glyph(PHASE_MARKS[phase], screen)} ${text}`))
      .join("  ");
  const room = (screen.columns ?? 0) - screen.size(marked((_, text) => text) + more);
  if (rows.length === 0 || room < 0) return wrap(screen, "", total + tally(rows) + more);
  return (room < total.length ? "" : total) + marked(screen.paint) + more;
}

export function tally(rows: readonly Shown[]): string {
  return countsOf(rows)
    .map(([, text]) => text)
    .join(", ");
}

/** What the other marks among these rows mean; no line if there are none. */
export function legend(rows: readonly Shown[], screen: Screen): string[] {
  if (!screen.columns) return rows.some(({ model }) => model?.source === "record") ? ["* the record's model"] : [];
  const seen = new Set(rows.map(openness));
  const words = (Object.keys(OPENNESS_MARKS) as Openness[]).filter((word) => seen.has(word));
  const notes = words.map((word) => `${glyph(OPENNESS_MARKS[word], screen)} ${word}`);
  return notes.length ? [wrap(screen, "", notes.join(", "), "dim")] : [];
}

function countsOf(rows: readonly Shown[]): (readonly [Phase, string])[] {
  return (Object.keys(PHASE_MARKS) as Phase[]).flatMap((phase) => {
    const count = rows.filter((row) => row.phase === phase).length;
    return count ? [[phase, `${count} ${phase}`] as const] : [];
  });
}
