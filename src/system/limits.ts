export const MIB: number = 2 ** 20;

/** The longest line that is parsed, and the largest file that is parsed whole. */
export const MAX_LINE_BYTES: number = 64 * MIB;
/** How far back the state is looked for, and the most that a compressed file may unpack to. */
export const MAX_SEARCH_BYTES: number = 128 * MIB;
/** How much further than the state a row looks for its title and model; also the size of the head. */
export const DETAIL_BYTES: number = MIB;
/** What a longer line, such as an image, counts for against `DETAIL_BYTES`. */
export const LONG_LINE_BYTES: number = 64 * 1024;
/** The largest record, pid file, index or other side file. */
export const MAX_RECORD_BYTES: number = 16 * MIB;

/** Thrown when a file cannot be read for a reason that the system does not name. */
export class Unreadable extends Error {
  readonly code: string = "EUNREADABLE";
}

/** Thrown when a file is past one of the stated limits. */
export class TooLarge extends Unreadable {
  constructor(what: string, limit: number) {
    super(`${what} is larger than ${limit / MIB} MiB`);
  }
}
