import { JUDGED_CHARS } from "./judge";
import { MASK, matchAt, type Span } from "./rule";

/** A value as it is written after a name or a flag. */
export interface Value extends Span {
  /** Without its quotes. */
  readonly text: string;
  readonly isQuoted: boolean;
}

// With a language's prefix (`b"`, `$'`), and the backslashes of JSON inside JSON.
const OPENING_QUOTE = /[bru$@N]?(\\{0,7})("""|'''|["'`])/y;
// White space, a closing quote or tag, a written-out line break, or the next pair of a query or a connection string.
const BARE_END =
  /(?<!\\) |[^\S ]|\0|%26|\\{0,7}["'`](?![A-Za-z\d])|\\[nr]|<\/|[&;,](?=[A-Za-z_][\w. -]{0,32}=|["'])|&&|\)(?::(?!\S)|\]\()/;
const CLOSERS = ",;)}]\\";
// In `ask("Password: ")` and `"token=" + token + "&"`, the quote after the name closes a string.
const BETWEEN_STRINGS = /^(?:\s|[,;.)\]}>]+(?:\s|$)|[+,.].*[+,.]\s?$|\+[\w.]+[);]*$|\\[nr])/;

/** The value at `at`, if `isSecret` holds for its start. */
export function secretValueAt(text: string, at: number, isSecret: (value: Value) => boolean): Span | null {
  const value = readValue(text, at, JUDGED_CHARS);
  if (!value || !isSecret(value)) return null;
  // Closing marks may have been trimmed from where the first reading stopped.
  return value.text.length < JUDGED_CHARS / 2 ? value : readValue(text, at, text.length);
}

function readValue(text: string, at: number, most: number): Value | null {
  const [opening = "", backslashes = "", quote] = matchAt(OPENING_QUOTE, text, at) ?? [];
  const start = at + opening.length;
  const rest = text.slice(start, start + most);
  const value = rest.slice(0, quote ? quotedLength(rest, backslashes, quote) : bareLength(rest));
  if (value === "" || (quote && BETWEEN_STRINGS.test(value.slice(0, JUDGED_CHARS)))) return null;
  return { start, end: start + value.length, text: value, isQuoted: quote !== undefined };
}

/** Up to the closing quote, or the end of the line. */
function quotedLength(rest: string, backslashes: string, quote: string): number {
  const closing = backslashes + quote;
  for (let at = 0; at < rest.length; at++) {
    const character = rest[at];
    if (character === "\n" || character === "\r") return at;
    if (rest.startsWith(closing, at)) {
      // SQL and YAML write a quote inside a string by doubling it.
      if (closing !== "'" || rest[at + 1] !== "'") return at;
      at++;
    } else if (character === "\\" && rest[at + 1] !== "\n") at++;
  }
  return rest.length;
}

function bareLength(rest: string): number {
  const found = rest.search(BARE_END);
  let length = found < 0 ? rest.length : found;
  while (length > 0 && CLOSERS.includes(rest.charAt(length - 1)) && !rest.endsWith(MASK, length)) length--;
  return length;
}
