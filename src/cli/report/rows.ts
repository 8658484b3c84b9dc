import { pipedRows } from "./piped-rows";
import type { Screen } from "./screen";
import { terminalRows } from "./terminal-rows";
import type { Layout, Shown } from "./words";

/**
 * The text of each row: aligned and fitted on a terminal, compact in a pipe. `spent` is what the caller adds around
 * them: cells before each line on a terminal, bytes in all in a pipe.
 */
export function rowLines(rows: readonly Shown[], screen: Screen, spent = 0, layout: Layout = {}): string[] {
  return screen.columns === null
    ? pipedRows(rows, screen, spent, layout)
    : terminalRows(rows, screen, screen.columns - spent, layout);
}
