import { err, type Result, ResultAsync } from "neverthrow";
import { type Failure, messageOf } from "../failure";
import { nodeSystem } from "./node";
import { fits } from "./options-schema?precompiled";
import { Aborted, CallScope } from "./scope";
import type { System } from "./system";

/**
 * What every call takes.
 * @public
 */
export interface CallOptions {
  /** The world to read. Default: this machine. */
  readonly system?: System | undefined;
  /** Ends the call with `aborted`. */
  readonly signal?: AbortSignal | undefined;
}

/**
 * How every call can fail. `system-error` means that the `System` or a custom `Harness` threw where no single row
 * was at stake.
 * @public
 */
export type CallFailure = Failure<"invalid-options" | "aborted" | "system-error">;

/** Runs the body of a public function: checks its options, gives it a scope, and lets nothing be thrown. */
export function call<Value, Reason>(
  options: CallOptions,
  body: (scope: CallScope) => Promise<Result<Value, Reason>>,
): ResultAsync<Value, Reason | CallFailure> {
  const run = async (): Promise<Result<Value, Reason | CallFailure>> => {
    try {
      const fault = fits(options) ? null : (await import("./options-schema")).optionsFault(options);
      if (fault) return err({ reason: "invalid-options", message: fault });
      const scope = new CallScope(options.system ?? nodeSystem(), options.signal);
      scope.throwIfAborted();
      return await body(scope);
    } catch (thrown) {
      if (thrown instanceof Aborted) return err({ reason: "aborted", message: "the call was aborted" });
      return err({ reason: "system-error", message: messageOf(thrown) });
    }
  };
  return new ResultAsync(run());
}
