/**
 * An expected failure. `reason` is for a `switch`; `message` is for a person.
 * @public
 */
export interface Failure<Reason extends string> {
  readonly reason: Reason;
  readonly message: string;
}

/** The message of anything thrown. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(thrown: unknown): string | undefined {
  return thrown instanceof Error && "code" in thrown ? String(thrown.code) : undefined;
}
