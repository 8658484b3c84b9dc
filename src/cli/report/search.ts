import type { Match, SearchResult } from "../../index";
import { printable } from "../../text/printable";
import { rowLines } from "./rows";
import { clip, type Screen, wrap } from "./screen";
import { faults, plural } from "./words";

const INDENT = "    ";
const LABEL_CELLS = "assistant ".length;

/** `search`: each row, its folder, and where it matched. */
export function searchReport(found: SearchResult, screen: Screen, skippedTools: boolean): string {
  const { rows, hasMore, diagnostics, searched } = found;
  const tail = faults(screen, diagnostics, []);
  if (rows.length === 0 && !hasMore) {
    const hint = `No session matches${skippedTools ? "; --in-tools also searches what tools were given and gave" : ""}. Looked in:`;
    return [wrap(screen, "", hint), ...searched.map((folder) => wrap(screen, "  ", screen.path(folder))), ...tail].join(
      "\n",
    );
  }
  const lines = rowLines(rows, screen);
  const room = (screen.columns ?? Number.POSITIVE_INFINITY) - INDENT.length;
  const hits = rows.flatMap(({ cwd, parent, matches }, index) => {
    const place = [cwd && screen.path(cwd), parent?.evidence === "subagent" && `subagent of ${parent.id}`].filter(
      Boolean,
    );
    return [
      lines[index] ?? "",
      ...(place.length > 0 ? [INDENT + screen.paint("dim", clip(screen, place.join(", "), room))] : []),
      ...matches.map((match) => INDENT + matchLine(match, screen, room)),
    ];
  });
  const count = `${plural(rows.length, "session")}${hasMore ? "; more past --limit" : ""}`;
  return [wrap(screen, "", count), ...hits, ...tail].join("\n");
}

/** One line, of which what stands before the first phrase gives way first. */
function matchLine({ text, author, spans }: Match, screen: Screen, cells: number): string {
  const ellipsis = screen.isPlain ? "..." : "…";
  const edges = [0, ...spans.flat(), text.length];
  // Every second part is a phrase.
  const parts = edges
    .slice(1)
    .map((end, index) => printable(text.slice(edges[index], end)).replace(/\s+/g, " ").replaceAll("…", ellipsis));
  const label = screen.columns === null ? `${author}: ` : screen.fit(author.padEnd(LABEL_CELLS), cells);
  let room = cells - label.length;
  const [before = "", phrase = ""] = parts;
  const isTight = screen.size(parts.join("")) > room;
  if (isTight) parts[0] = endOf(before, (room - screen.size(phrase)) / 3, screen, ellipsis);
  const isCut = screen.size(parts.join("")) > room;
  const cutMark = isCut && room > ellipsis.length ? ellipsis : "";
  room -= cutMark.length;
  let line = screen.paint("dim", label);
  for (const [index, part] of parts.entries()) {
    const shown = isCut ? screen.fit(part, room) : part;
    line += screen.paint(index % 2 === 1 ? "alert" : "plain", shown);
    if (shown !== part) break;
    room -= screen.size(shown);
  }
  return line + cutMark;
}

function endOf(text: string, cells: number, screen: Screen, ellipsis: string): string {
  if (screen.size(text) <= cells) return text;
  const characters = [...text];
  while (characters.length > 0 && screen.size(ellipsis + characters.join("")) > cells) characters.shift();
  return ellipsis + characters.join("");
}
