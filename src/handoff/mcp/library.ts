import { join } from "node:path";
import { ok } from "neverthrow";
import type { Failure } from "../../failure";
import { listFolder } from "../input/folder";
import { inspectPrompt, renderPrompt, rolesRoot } from "../prompt/roles";
import { resolveSkill } from "../skill/resolve";
import { type SkillOptions, skillsRoots } from "../skill/roots";
import { skillSection } from "../skill/section";
import type { Offer, Skip } from "./offer";

/** Each skill, as a prompt and as a resource. */
export async function* skillOffers(options: SkillOptions, skip: Skip): AsyncGenerator<Offer> {
  const ids = new Set<string>();
  const roots: string[] = [];
  for (const root of skillsRoots(options)) {
    const entries = await listFolder(root).orTee(skip).unwrapOr([]);
    // A root that cannot be read would otherwise hide the skills of every later one.
    if (entries.length) roots.push(root);
    for (const entry of entries) if (!entry.isFile()) ids.add(entry.name);
  }
  for (const id of ids) {
    const find = (): ReturnType<typeof resolveSkill> => resolveSkill(id, { skillsRoots: roots });
    const skill = await find().orTee(unlessAbsent(skip));
    if (skill.isErr()) continue;
    const { name: title, description } = skill.value;
    const load: Offer["load"] = () => find().map((found) => [skillSection(ok(found))]);
    yield { prompt: `skill.${id}`, uri: `skill://${id}`, title, description, load };
  }
}

/** Each role prompt. Its skill follows as a message of its own. */
export async function* roleOffers(root: string | undefined, options: SkillOptions, skip: Skip): AsyncGenerator<Offer> {
  const roles = await listFolder(rolesRoot(root)).orTee(skip).unwrapOr([]);
  for (const { name: role } of roles.filter((entry) => !entry.isFile() && !entry.name.startsWith("_"))) {
    for (const { name: file } of await listFolder(join(rolesRoot(root), role, "prompts"))
      .orTee(skip)
      .unwrapOr([])) {
      if (!file.endsWith(".md")) continue;
      const location = { root, role, prompt: file.slice(0, -".md".length) };
      const info = await inspectPrompt(location).orTee((failure) =>
        skip({ ...failure, message: `${role}/${file}: ${failure.message}` }),
      );
      if (info.isErr()) continue;
      const { name: title, intent: description, inputs } = info.value;
      const load: Offer["load"] = (values) =>
        renderPrompt({ ...location, inputs: values }).map(async ({ rendered, skill_hint }) => {
          const skill = skill_hint ? await resolveSkill(skill_hint, options) : undefined;
          return skill ? [rendered, skillSection(skill)] : [rendered];
        });
      yield { prompt: `role.${role}.${location.prompt}`, title, description, inputs, load };
    }
  }
}

/** A folder without a SKILL.md is no skill, and no fault. */
function unlessAbsent(skip: Skip): Skip {
  return (failure: Failure<string>) => failure.reason === "not-found" || skip(failure);
}
