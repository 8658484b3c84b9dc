// The ways in which formats take lines back. Each sees lines newest first.
import { MALFORMED, OVERSIZED } from "../source/json";
import type { Line } from "../source/log";
import type { Branch } from "./grammar";

type Keep = (line: Line) => void;

/** A line's place in a tree. */
export interface Link {
  readonly id: string;
  readonly parent: unknown;
}

/** Lines form a tree, and the conversation is the path from the last line to the root. */
export function pathToRoot(keep: Keep, linkOf: (line: Line) => Link | null): Branch {
  let wanted: unknown;
  return {
    take(line) {
      const link = linkOf(line);
      if (link && (wanted === undefined || link.id === wanted)) {
        wanted = link.parent;
        keep(line);
      } else if (!link && isLost(line)) {
        // It took its parent's id with it, so the line before it stands in.
        wanted = undefined;
        keep(line);
      }
    },
  };
}

// A parent is usually the line before. One that is lost is looked for in the whole file, which must not fill memory.
const MOST_HELD_PARSED = 64;

/** How a format in which a prompt replaces its sibling names its lines. */
export interface Siblings {
  /** For a prompt, the id of the line before it, or `null` for the first. `undefined` for any other line. */
  parentOfPrompt(line: Line): string | null | undefined;
  idOf(line: Line): unknown;
}

/** After a rewind, the next prompt has the same parent as the one that was taken back. What lies between is dropped. */
export function newestSiblings(keep: Keep, { parentOfPrompt, idOf }: Siblings): Branch {
  // Lines older than a prompt wait here until its parent or its sibling turns up.
  const held: Line[] = [];
  /** For each parent that is looked for, how many lines were held when its prompt had been passed. */
  const awaited = new Map<unknown, number>();
  const release = (): void => {
    for (const line of held) keep(line);
    held.length = 0;
  };
  const dropFrom = (count: number): void => {
    held.length = count;
    for (const [parent, heldThen] of awaited) if (heldThen > count) awaited.delete(parent);
  };
  return {
    take(line) {
      if (awaited.size > 0) awaited.delete(idOf(line));
      const parent = parentOfPrompt(line);
      const replacedAt = awaited.get(parent);
      if (replacedAt !== undefined) return dropFrom(replacedAt);
      if (held.push(line) > MOST_HELD_PARSED) line.forget?.();
      if (awaited.size === 0) release();
      if (parent !== undefined) awaited.set(parent, held.length);
    },
    finish: release,
  };
}

/** How a format that takes back its last turns says so. */
export interface Rollbacks {
  /** How many turns the line takes back; 0 for any other line. */
  turnsTakenBack(line: Line): number;
  startsTurn(line: Line): boolean;
}

/** A line takes back the so many turns before it. */
export function withoutRolledBack(keep: Keep, { turnsTakenBack, startsTurn }: Rollbacks): Branch {
  let pending = 0;
  return {
    take(line) {
      if (pending === 0) keep(line);
      else if (startsTurn(line)) pending--;
      pending += turnsTakenBack(line);
    },
  };
}

function isLost({ entry }: Line): boolean {
  return entry === MALFORMED || entry === OVERSIZED;
}
