import { homedir } from "node:os";
import { STATE_WORDS, type StateWord } from "../calls/state-words";
import type { ListOptions, RowOptions } from "../index";
import { type Arguments, type Flags, UsageError } from "./arguments";

export const ROOT_FLAG: Flags = {
  root: { value: "BACKEND=DIR", multiple: true, help: "another home to search: codex=~/.codex-work" },
};

/** For every command that prints from transcripts. */
export const READ_FLAGS: Flags = {
  ...ROOT_FLAG,
  "no-processes": { help: "read files alone, as for a backup" },
  "no-mask": { help: "show keys, tokens and passwords" },
};

/** For every command that prints rows. */
export const ROW_FLAGS: Flags = {
  ...READ_FLAGS,
  "self-id": { value: "ID", help: "mark this session's row as yours" },
};

export function readOptions(args: Arguments): Pick<RowOptions, "roots" | "processes" | "maskSecrets"> {
  const roots = args.list("root")?.map((root) => {
    const [, backend, path] = /^([\w-]+)=(.+)$/s.exec(root) ?? [];
    if (!backend || !path) throw new UsageError(`--root takes BACKEND=DIR, not "${root}"`);
    return { backend: toBackend(backend), path };
  });
  return { roots, processes: !args.has("no-processes"), maskSecrets: !args.has("no-mask") };
}

export function rowOptions(args: Arguments): RowOptions {
  return { ...readOptions(args), selfId: args.text("self-id") };
}

/** What `-p` names. A folder is understood as the screen prints it, with `~` or `…`, and as a shell completes it. */
function project(args: Arguments): string | undefined {
  return args
    .text("project")
    ?.replace(/^~(?=$|[\\/])/, homedir)
    .replace(/…$/, "")
    .replace(/^(\/.+)\/$/s, "$1");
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
  const [sinceSeconds, limit] = [args.seconds("since"), args.count("limit")];
  return { ...rowOptions(args), project: project(args), sinceSeconds, limit, all: args.has("all") };
}

export const BACKEND_FLAG: Flags = {
  backend: { value: "NAME", multiple: true, help: "only these harnesses, separated by commas" },
};

/** The harnesses that `--backend` names. */
export function backends(args: Arguments): string[] | undefined {
  return words(args, "backend")?.map(toBackend);
}

export function mapFlags(since: string, all: string): Flags {
  return {
    ...listFlags(since, all, "none"),
    ...BACKEND_FLAG,
    state: { value: "STATE", multiple: true, help: "only these: blocked, working, finished, open, ..." },
    live: { help: "only sessions that are running, or may be" },
  };
}

/** The words that `--state` names. */
export function stateWords(args: Arguments): StateWord[] | undefined {
  return words(args, "state")?.map((word) => {
    const known = STATE_WORDS.find((each) => each === word);
    if (!known) throw new UsageError(`unknown state "${word}"; choose from ${STATE_WORDS.join(", ")}`);
    return known;
  });
}

function words(args: Arguments, flag: string): string[] | undefined {
  return args.list(flag)?.flatMap((value) => value.split(",").map((word) => word.trim()));
}

// A terminal has no room for the whole name.
function toBackend(name: string): string {
  return name === "claude" ? "claude-code" : name;
}
