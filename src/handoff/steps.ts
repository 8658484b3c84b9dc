import type { Err, Result } from "neverthrow";

/** The return type of a body for `safeTry`. Naming it keeps each `reason` a literal. */
export type Steps<Value, Fault> = AsyncGenerator<Err<never, Fault>, Result<Value, Fault>>;
