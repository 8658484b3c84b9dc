import { foldCase } from "./letter-case";
import { Needle } from "./needle";

/**
 * Where a text may differ from its bytes in the file. JSON has short escapes for quotes, slashes and control
 * characters. Decoders join pieces with spaces and line breaks, and put `/`, `:` or `!` around a command's name.
 * Bytes that are not UTF-8, and half a surrogate pair, become U+FFFD.
 */
const SEAM = /[\s\p{Cc}\p{Cs}"'`\\/:![\]\ufffd]+/u;

/** Words that reading adds to a text: `[masked]`, `/skill:NAME`. */
const ADDED_WORDS = ["MASKED", "SKILL", "GOAL"];

/** A longer word is hardly rarer or faster, and takes longer to prepare. */
const MOST_LETTERS = 24;
const MOST_NEEDLES = 4;

/**
 * Words that the bytes of a session must all hold if its text holds the phrase, the fastest to look for first.
 * There may be none, and then no session can be ruled out unread.
 */
export function needlesFor(phrase: string): Needle[] {
  const words = new Set(foldCase(phrase).split(SEAM));
  return [...words]
    .filter((word) => !ADDED_WORDS.some((added) => added.includes(word)))
    .sort((one, other) => Buffer.byteLength(other) - Buffer.byteLength(one))
    .slice(0, MOST_NEEDLES)
    .map((word) => new Needle([...word].slice(0, MOST_LETTERS)));
}
