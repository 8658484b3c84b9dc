import { err, type Result, ResultAsync } from "neverthrow";
import { Catalog } from "../catalog/catalog";
import { type Failure, messageOf } from "../failure";
import { BACKENDS, type HarnessOptions } from "../harness/table";
import { nodeSystem } from "../system/node";
import { Aborted, CallScope } from "../system/scope";
import type { System } from "../system/system";
import { isTimeZone } from "../usage/days";
import { fits } from "./arguments-schema?precompiled";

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

type AnyOptions = CallOptions &
  HarnessOptions & {
    readonly backends?: readonly string[] | undefined;
    readonly timeZone?: string | undefined;
    readonly price?: unknown;
    readonly onProgress?: unknown;
  };

/** A call's arguments, under the names that the schema gives them. */
type Arguments = { readonly options: AnyOptions } & Readonly<Record<string, unknown>>;

const SYSTEM_METHODS = ["home", "cwd", "now", "hostname", "list", "stat", "realPath", "open", "connect"];

/** Runs the body of a public function: checks its arguments, gives it a catalog, and lets nothing be thrown. */
export function call<Value, Reason>(
  given: Arguments,
  body: (catalog: Catalog) => Promise<Result<Value, Reason>>,
): ResultAsync<Value, Reason | CallFailure> {
  const run = async (): Promise<Result<Value, Reason | CallFailure>> => {
    try {
      const { options } = given;
      // To a schema, an argument that is `undefined` is one that was not meant to be there.
      const named = Object.fromEntries(Object.entries(given).map(([name, value]) => [name, value ?? null]));
      const shapeFault = fits(named) ? null : (await import("./arguments-schema")).argumentsFault(named);
      const fault = shapeFault ?? methodsFault(options) ?? backendsFault(options) ?? historyFault(options);
      if (fault) return err({ reason: "invalid-options", message: fault });
      const scope = new CallScope(options.system ?? nodeSystem(), options.signal);
      scope.throwIfAborted();
      return await body(new Catalog(scope, options)).finally(() => scope.close());
    } catch (thrown) {
      if (thrown instanceof Aborted) return err({ reason: "aborted", message: "the call was aborted" });
      return err({ reason: "system-error", message: messageOf(thrown) });
    }
  };
  return new ResultAsync(run());
}

function methodsFault({ system, signal, harnesses = [] }: AnyOptions): string | null {
  const lacking = (name: string, type: string, value: unknown, methods: readonly string[]): string | null => {
    const missing =
      value === undefined ? undefined : methods.find((method) => typeof Object(value)[method] !== "function");
    return missing ? `${name}: must be ${type}, and has no method ${missing}` : null;
  };
  const faults = [
    lacking("system", "a System", system, SYSTEM_METHODS),
    lacking("signal", "an AbortSignal", signal, ["addEventListener"]),
    ...harnesses.map((harness, n) => lacking(`harnesses.${n}`, "a Harness", harness, ["homes", "find", "open"])),
  ];
  return faults.find((fault) => fault !== null) ?? null;
}

function backendsFault({ backends = [], roots = [], harnesses = [] }: AnyOptions): string | null {
  const known = [...harnesses.map(({ backend }) => backend), ...BACKENDS];
  const stranger = [...backends, ...roots.map(({ backend }) => backend)].find((name) => !known.includes(name));
  if (stranger === undefined) return null;
  const option = backends.includes(stranger) ? "backends" : "roots";
  return `${option}: unknown backend "${stranger}"; choose from ${[...new Set(known)].join(", ")}`;
}

function historyFault({ timeZone, price, onProgress }: AnyOptions): string | null {
  if (timeZone !== undefined && !isTimeZone(timeZone)) return `timeZone: unknown zone "${timeZone}"`;
  const uncallable = Object.entries({ price, onProgress }).find(
    ([, value]) => value !== undefined && typeof value !== "function",
  );
  return uncallable ? `${uncallable[0]}: must be a function` : null;
}
