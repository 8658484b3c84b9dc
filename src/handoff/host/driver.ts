import type { Env } from "../surroundings";
import type { Ending, Reading } from "./envelope";

/** All that differs between hosts in a driven turn. */
export interface Driver extends Dialect {
  readonly cli: string;
}

/** How a host's command is asked, and how it answers. */
export interface Dialect {
  /** `limits` are the arguments of `restricted`, or none when tools are allowed. */
  args(limits: readonly string[], resume: string | undefined): string[];
  /** The arguments that open a session for a person to go on with. */
  reopen(sessionId: string): string[];
  readonly env?: Env;
  /** The prompt, in a form that the host takes as plain text. */
  stdin(prompt: string): string;
  /** Where the host would cut its input without a word. */
  readonly maxStdinBytes?: number;
  read(stdout: string): Reading;
  readonly ending: Ending;
  /** For a host that would not object to an id of another form. */
  readonly sessionId?: RegExp;
  /** How the host says that it does not know the session to resume. */
  readonly sessionGone: RegExp;
  readonly restricted: Restriction;
}

/** How a host is kept from running tools and project hooks. */
interface Restriction {
  readonly args: readonly string[];
  readonly env?: Env;
  /** A file that the host needs for it, and the flag that takes its path. */
  readonly policy?: { readonly flag: string; readonly name: string; readonly content: string };
  /** For a host with no switch against project hooks: the files, and folders of files, that declare them. */
  readonly hookSettings?: readonly string[];
}

/** Keeps a leading `/word` from being run as a command. Blank space would not: hosts trim it. */
export function withLeadLine(prompt: string): string {
  return /[^\s\p{C}]/u.exec(prompt)?.[0] === "/" ? `Task:\n${prompt}` : prompt;
}
