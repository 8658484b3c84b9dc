const MIB = 2 ** 20;

/** The longest line that is parsed, and the largest file that is parsed whole. */
export const MAX_LINE_BYTES: number = 64 * MIB;
/** How far back the state is looked for, and the most that a compressed file may unpack to. */
export const MAX_SEARCH_BYTES: number = 128 * MIB;
/** How much further than the state the title, model and messages are looked for; also the size of the head. */
export const DETAIL_BYTES: number = MIB;
/** The largest record, pid file, index or other side file. */
export const MAX_RECORD_BYTES: number = 16 * MIB;

/** Thrown when a file is past one of the stated limits. */
export class TooLarge extends Error {
  // Told by its code, because each of the command's bundles has a class of its own.
  readonly code: string = "ETOOLARGE";

  constructor(what: string, limit: number) {
    super(`${what} is larger than ${limit / MIB} MiB`);
  }
}
