import type { Entry } from "../source/json";
import type { Line } from "../source/log";
import type { Event } from "./events";

/** The line says nothing about the conversation, and is in no step. */
export const IGNORED = 0;
/** It starts a step, as a prompt does. */
export const OPENS = 1;
/** It belongs to the step before it, as a tool's result does. */
export const FOLLOWS = 2;
/** As `FOLLOWS`, and no later line joins that step by its key. */
export const CLOSES = 3;

/**
 * Where a line stands among its neighbours. A text is a key, such as a response's id: the line starts a step, unless
 * the step before it has the same key. This rule cuts the same steps in both directions.
 */
export type Place = typeof IGNORED | typeof OPENS | typeof FOLLOWS | typeof CLOSES | string;

/** Follows the current branch. It takes every line, newest first, and keeps those on the branch in that order. */
export interface Branch {
  take(line: Line): void;
  /** There are no more lines: keeps what is still held back. */
  finish?(): void;
}

/** A format's lines. A *step* is a prompt, or one response with its results. */
export interface Grammar {
  /** Long lines whose head matches are `IGNORED` unparsed. */
  readonly bookkeeping?: RegExp | undefined;
  /** In its place where only items are wanted. It also matches lines that tell no more than the model or the size. */
  readonly bookkeepingForItems?: RegExp | undefined;
  /** A line's `head` is cheaper than its `entry`, which is otherwise parsed only once its step is wanted. */
  place(line: Line): Place;
  /**
   * The events of one step, oldest first, from that step alone. It must also bear a part of a step: the file may end
   * anywhere, and the task is looked for in a line or a few. A `result` may answer a call of an earlier step.
   */
  decode(entries: readonly Entry[]): readonly Event[];
  /** The harness's own id of a step's first line, unique in the session. Default: the line's position. */
  idOf?(entry: Entry): string | null;
  /**
   * For a format with rewinds, branches or patches. To change a line, keep a `RevisedLine` in its place. Once a line
   * is kept, which older ones are kept must not depend on newer lines, unless `revises` names those.
   */
  branch?(keep: (line: Line) => void): Branch;
  /** Whether the line can change or remove an older one while those between stay. */
  revises?(line: Line): boolean;
  /** Text that every line holds which decodes to a `child` event. */
  readonly childMark?: string | undefined;
  /** Whether results answer calls by their order alone, so that no line of a step can be passed over. */
  readonly answersInOrder?: boolean;
}
