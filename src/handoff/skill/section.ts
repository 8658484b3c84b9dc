import type { Result } from "neverthrow";
import * as z from "zod/mini";
import { check } from "../input/shape";
import { resolveSkill, type Skill, type SkillFailure } from "./resolve";
import type { SkillOptions } from "./roots";

const Found = z.object({
  value: z.object({ name: z.string(), description: z.string(), folder: z.string(), body: z.string() }),
});
const Missed = z.object({ error: z.object({ message: z.string() }) });

/**
 * The `## Skill context` section for a skill, or for any failure a one-line note in its place.
 * @public
 */
export function skillSection(skill: Result<Skill, SkillFailure>): string {
  return check(Found, skill).match(
    ({ value: { name, description, folder, body } }) =>
      [`## Skill context: ${name}`, description && `_${description}_`, `Relative paths below start at ${folder}`, body]
        .filter(Boolean)
        .join("\n\n"),
    () => {
      const why = check(Missed, skill)
        .map(({ error }) => error.message)
        .unwrapOr("not a result of resolveSkill");
      return `> Skill context: ${why} — proceed without it.`;
    },
  );
}

/** The prompt, followed by the section for its skill if it names one. */
export async function attachSkill(
  prompt: string,
  hint: string | null | undefined,
  options: SkillOptions,
): Promise<string> {
  return hint ? `${prompt.trimEnd()}\n\n${skillSection(await resolveSkill(hint, options))}\n` : prompt;
}
