import { absolute } from "../system/paths";
import type { Scope } from "../system/scope";
import { antigravity } from "./antigravity";
import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { gemini } from "./gemini";
import type { Harness } from "./harness";
import { omp, pi } from "./pi";

/** Where two harnesses claim one file, the earlier row wins. */
export const BUILT_IN: readonly Harness[] = [pi, omp, codex, gemini, copilot, antigravity, claudeCode];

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

export function harnessesOf({ harnesses = [] }: HarnessOptions): Harness[] {
  return [...harnesses, ...BUILT_IN.filter(({ backend }) => !harnesses.some((own) => own.backend === backend))];
}

export function harnessFor(backend: string | null | undefined, options: HarnessOptions): Harness | undefined {
  const matches = (harness: Harness): boolean => harness.backend === backend;
  return options.harnesses?.find(matches) ?? BUILT_IN.find(matches);
}

export function homesOf(harness: Harness, scope: Scope, { roots = [] }: HarnessOptions): readonly string[] {
  return scope.once(`${harness.backend} homes`, () => {
    const extra = roots
      .filter(({ backend }) => backend === harness.backend)
      .map(({ path }) => absolute(scope.system, path));
    return [...new Set([...harness.homes(scope), ...extra])];
  });
}
