import type { Result } from "neverthrow";
import { resolveSkill, type Skill, type SkillFailure } from "./resolve";
import type { SkillOptions } from "./roots";

/**
 * The `## Skill context` section for a skill, or for any failure a one-line note in its place.
 * @public
 */
export function skillSection(skill: Result<Skill, SkillFailure>): string {
  return skill.match(
    ({ name, description, folder, body }) =>
      [`## Skill context: ${name}`, description && `_${description}_`, `Relative paths below start at ${folder}`, body]
        .filter(Boolean)
        .join("\n\n"),
    ({ message }) => `> Skill context: ${message} — proceed without it.`,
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
