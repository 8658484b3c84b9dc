import { foldCase } from "./letter-case";
import type { Needle } from "./needle";
import { needlesFor } from "./sieve";

/** What is searched for. */
export interface Wanted {
  readonly phrases: readonly string[];
  /** A whole path, or the end of one. */
  readonly edited: string | null;
  readonly inTools: boolean;
  readonly maskSecrets: boolean;
}

/** Something that a session must hold. */
export interface Term {
  /** In folded case. */
  readonly phrase: string;
  /** What the JSON or the unmasked form of a text holds, if the text holds the phrase. */
  readonly needles: readonly Needle[];
}

/** The same, prepared once for all sessions. Its path has forward slashes. */
export interface Question extends Omit<Wanted, "phrases"> {
  readonly terms: readonly Term[];
  /** What the bytes of a session must hold, the fastest to look for first. */
  readonly needles: readonly Needle[];
}

/** A needle takes 128 KiB, and so many phrases rule out enough. */
const MOST_SIEVED = 32;

export function prepare({ phrases, edited, inTools, maskSecrets }: Wanted): Question {
  const longestFirst = [...new Set(phrases.map(foldCase))].sort((a, b) => b.length - a.length);
  const terms = longestFirst.map((phrase, index) => ({
    phrase,
    needles: index < MOST_SIEVED ? needlesFor(phrase) : [],
  }));
  const path = edited && withSlashes(edited);
  // A tool may have been given a relative path, so only the file's name is sure to be written.
  const nameNeedles = path ? needlesFor(path.slice(path.lastIndexOf("/") + 1)) : [];
  const needles = [...terms.flatMap((term) => term.needles), ...nameNeedles].sort((a, b) => b.stride - a.stride);
  return { terms, edited: path, needles, inTools, maskSecrets };
}

/** Whether a path is the one asked for, or ends in a slash and it. */
export function isWantedPath(path: string, wanted: string): boolean {
  return `/${withSlashes(path)}`.endsWith(`/${wanted}`);
}

// A session may have run on Windows.
function withSlashes(path: string): string {
  return path.replaceAll("\\", "/");
}
