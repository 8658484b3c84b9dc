/** Node 20 has these two methods, though its language level, ES2023, does not declare them. */
interface UnicodeString {
  isWellFormed(): boolean;
  toWellFormed(): string;
}

/** The text with U+FFFD for each half of a surrogate pair, which strict JSON readers such as `jq` refuse. */
export function wellFormed(text: string): string {
  const unicode = text as string & UnicodeString;
  // `toWellFormed` copies even a text that needs no change.
  return unicode.isWellFormed() ? text : unicode.toWellFormed();
}
