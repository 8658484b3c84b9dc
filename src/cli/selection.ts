import type { ListOptions, MapOptions, RowOptions } from "../index";
import { PHASES, type Phase, STATES, type State } from "../transcript/state";
import { type Arguments, type Flags, UsageError } from "./arguments";

export const ROOT_FLAG: Flags = {
  root: { value: "BACKEND=DIR", multiple: true, help: "another home to search: codex=~/.codex-work" },
};

export const ROW_FLAGS: Flags = {
  ...ROOT_FLAG,
  "self-id": { value: "ID", help: "mark this session's row as yours" },
  "no-processes": { help: "read files alone, as for a backup" },
  "no-mask": { help: "show keys, tokens and passwords" },
};

export function rowOptions(args: Arguments): RowOptions {
  const roots = args.list("root")?.map((root) => {
    const [, backend, path] = /^([\w-]+)=(.+)$/s.exec(root) ?? [];
    if (!backend || !path) throw new UsageError(`--root takes BACKEND=DIR, not "${root}"`);
    return { backend, path };
  });
  return {
    roots,
    selfId: args.text("self-id"),
    processes: !args.has("no-processes"),
    maskSecrets: !args.has("no-mask"),
  };
}

/** The arguments are the parts of the help that differ between commands. */
export function listFlags(since: string, all: string, limit: string): Flags {
  return {
    ...scopeFlags("written within", since),
    all: { short: "a", help: all },
    limit: { value: "N", help: `at most N rows; live ones always show (${limit})` },
    ...ROW_FLAGS,
  };
}

export function scopeFlags(sinceMeans: string, since: string): Flags {
  return {
    project: { short: "p", value: "TEXT", help: "only folders that contain TEXT; . is this one" },
    since: { value: "TIME", help: `${sinceMeans}: seconds, 90s, 15m, 2h or 7d (${since})` },
  };
}

export function listOptions(args: Arguments): ListOptions {
  const [project, sinceSeconds, limit] = [args.text("project"), args.seconds("since"), args.count("limit")];
  return { ...rowOptions(args), project, sinceSeconds, limit, all: args.has("all") };
}

export const BACKEND_FLAG: Flags = {
  backend: { value: "NAME", multiple: true, help: "only these harnesses, separated by commas" },
};

/** The harnesses that `--backend` names. */
export function backends(args: Arguments): string[] | undefined {
  return words(args, "backend")?.map((name) => (name === "claude" ? "claude-code" : name));
}

export function mapFlags(since: string): Flags {
  return {
    ...listFlags(since, "also finished sessions, quiet for 5 minutes", "none"),
    ...BACKEND_FLAG,
    state: { value: "STATE", multiple: true, help: "only these phases or states, separated by commas" },
    live: { help: "only sessions that are running, or may be" },
  };
}

export function mapOptions(args: Arguments): MapOptions {
  const states = words(args, "state")?.map(toState);
  return { ...listOptions(args), backends: backends(args), states, live: args.has("live") };
}

function words(args: Arguments, flag: string): string[] | undefined {
  return args.list(flag)?.flatMap((value) => value.split(","));
}

function toState(name: string): State | Phase {
  const known = [...new Set([...PHASES, ...STATES])];
  const state = known.find((each) => each === name);
  if (!state) throw new UsageError(`unknown state "${name}"; choose from ${known.join(", ")}`);
  return state;
}
