import { delimiter, resolve } from "node:path";
import { err, ok, ResultAsync } from "neverthrow";
import which from "which";
import { type CallFailure, call, invalid } from "../call";
import { type Env, envOf, type Surroundings } from "../surroundings";
import { HOSTS } from "./table";

/**
 * How a host can be given a task on this machine.
 * @public
 */
export interface HostStatus {
  readonly host: string;
  readonly known: boolean;
  /** 1: it has a command that can be driven. 3: it has none. */
  readonly inventory_tier: 1 | 3 | null;
  /** 1 only while that command is on `PATH`. */
  readonly effective_tier: 1 | 3;
  readonly cli: string | null;
  readonly cli_present: boolean;
  readonly mode: "drive" | "handoff";
}

/**
 * Looks for a host's command on `PATH`, and starts nothing. An unknown id is an answer too, with `known: false`.
 * @public
 */
export function detectHost(host: string, options: Surroundings = {}): ResultAsync<HostStatus, CallFailure> {
  return call<HostStatus, CallFailure>(options, [], async () =>
    typeof host === "string" ? ok(await findHost(host, envOf(options))) : err(invalid("host: expected a string")),
  );
}

export async function findHost(host: string, env: Env): Promise<HostStatus> {
  const known = HOSTS.has(host);
  const cli = HOSTS.get(host)?.cli ?? null;
  const tier = cli ? 1 : 3;
  const path = cli && (await findCommand(cli, env));
  return {
    host,
    known,
    inventory_tier: known ? tier : null,
    effective_tier: path ? 1 : 3,
    cli,
    cli_present: Boolean(path),
    mode: path ? "drive" : "handoff",
  };
}

/**
 * {@link detectHost} for every known host, sorted by id.
 * @public
 */
export function listHosts(options: Surroundings = {}): ResultAsync<readonly HostStatus[], CallFailure> {
  return ResultAsync.combine([...HOSTS.keys()].map((host) => detectHost(host, options)));
}

/** An absolute path, so that the host's working folder has no say in which program runs. */
export async function findCommand(command: string, env: Env): Promise<string | null> {
  // An empty entry means the working folder, which is rarely meant.
  const path = (env.PATH ?? "").split(delimiter).filter(Boolean).join(delimiter);
  const found = path && (await which(command, { path, nothrow: true }));
  return found ? resolve(found) : null;
}
