import type { Listing } from "../../index";
import { headline, legend } from "./headline";
import { rowLines } from "./rows";
import { clipPath, type Screen } from "./screen";
import { faults, type Layout } from "./words";

const PIPED_FOLDER_BYTES = 48;

/** `situation` and `map`: rows by folder, in the order of each folder's first row. */
export function listingReport(listing: Listing, screen: Screen, layout: Layout = {}): string {
  const { rows, omitted, defects, diagnostics } = listing;
  const folders = new Map<string, { heading: string; lines: string[] }>();
  const groups = rows.map(({ cwd }) => {
    const group = folders.get(folderKey(cwd)) ?? { heading: heading(cwd, screen), lines: [] };
    folders.set(folderKey(cwd), group);
    return group;
  });
  const headingBytes = screen.size([...folders.values()].map((group) => group.heading).join("\n"));
  for (const [index, line] of rowLines(rows, screen, screen.columns ? 0 : headingBytes, layout).entries())
    groups[index]?.lines.push(line);
  const body = [...folders.values()].flatMap((group) => [screen.paint("blue", group.heading), ...group.lines]);
  const notes = [...legend(rows, screen), ...faults(screen, diagnostics, defects)];
  return [headline(rows, omitted, screen), ...body, ...notes].join("\n");
}

function heading(cwd: string | null, screen: Screen): string {
  return cwd === null ? "(unknown folder)" : clipPath(screen, cwd, screen.columns ?? PIPED_FOLDER_BYTES);
}

// Windows and macOS take these spellings for one folder.
function folderKey(cwd: string | null): string {
  return /^(?:[a-z]:[\\/]|\/Users\/)/i.test(cwd ?? "") ? (cwd ?? "").normalize().toLowerCase() : (cwd ?? "");
}
