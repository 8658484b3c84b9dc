import type { Reader } from "../format/reader";
import type { Scope } from "../system/scope";
import type { Harness } from "./custom";
import {
  antigravityHomes,
  CLAUDE_HOME,
  CODEX_HOME,
  COPILOT_HOME,
  clineHome,
  type DatabaseProgram,
  databaseHomes,
  folderOf,
  geminiHomes,
  KIMI_HOME,
  type MovableHome,
  ompHomes,
  piHomes,
  qwenHomes,
} from "./homes";

/**
 * The harnesses that are built in. Where two could claim one file, the earlier does.
 * @public
 */
export const BACKENDS = [
  "pi",
  "omp",
  "codex",
  "gemini",
  "copilot",
  "antigravity",
  "qwen",
  "kimi",
  "cline",
  "claude-code",
  "opencode",
  "kilo",
] as const;

/**
 * A harness that is built in.
 * @public
 */
export type Backend = (typeof BACKENDS)[number];

/**
 * Which programs to read, and where.
 * @public
 */
export interface HarnessOptions {
  /** Harnesses of your own. One with a built-in's `backend` replaces it. */
  readonly harnesses?: readonly Harness[] | undefined;
  /** More homes to search, such as a second `CODEX_HOME`. */
  readonly roots?: readonly { readonly backend: string; readonly path: string }[] | undefined;
}

/** A harness whose code is loaded only once it has something to read. */
export interface Registered {
  /** The homes that this machine's environment names. They need not exist. */
  homes(scope: Scope): readonly string[];
  load(): Promise<Reader>;
  /** Whether its sessions are rows of a database. A home may then be that file itself. */
  readonly readsDatabases?: boolean;
}

const at =
  (home: MovableHome): Registered["homes"] =>
  ({ system }) => [folderOf(home, system)];

const inDatabases = (backend: DatabaseProgram): Registered => ({
  homes: ({ system }) => databaseHomes(backend, system),
  load: async () => (await import("./opencode"))[backend],
  readsDatabases: true,
});

const BUILT_IN: Readonly<Record<Backend, Registered>> = {
  pi: { homes: piHomes, load: async () => (await import("./pi")).pi },
  omp: { homes: ompHomes, load: async () => (await import("./pi")).omp },
  codex: { homes: at(CODEX_HOME), load: async () => (await import("./codex")).codex },
  gemini: { homes: geminiHomes, load: async () => (await import("./gemini")).gemini },
  copilot: { homes: at(COPILOT_HOME), load: async () => (await import("./copilot")).copilot },
  antigravity: { homes: antigravityHomes, load: async () => (await import("./antigravity")).antigravity },
  qwen: { homes: ({ system }) => qwenHomes(system), load: async () => (await import("./qwen")).qwen },
  kimi: { homes: at(KIMI_HOME), load: async () => (await import("./kimi")).kimi },
  cline: { homes: ({ system }) => [clineHome(system)], load: async () => (await import("./cline")).cline },
  "claude-code": { homes: at(CLAUDE_HOME), load: async () => (await import("./claude-code")).claudeCode },
  opencode: inDatabases("opencode"),
  kilo: inDatabases("kilo"),
};

/** Every harness of a call by its backend, the caller's own first. */
export function harnessTable({ harnesses = [] }: HarnessOptions): ReadonlyMap<string, Registered> {
  const table = new Map<string, Registered>();
  for (const harness of harnesses) {
    const load = async (): Promise<Reader> => (await import("./adapter")).adapt(harness);
    if (!table.has(harness.backend)) table.set(harness.backend, { homes: (scope) => harness.homes(scope), load });
  }
  for (const backend of BACKENDS) if (!table.has(backend)) table.set(backend, BUILT_IN[backend]);
  return table;
}
