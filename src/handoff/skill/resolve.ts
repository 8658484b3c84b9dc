import { basename, dirname, join } from "node:path";
import { err, ok, type Result, type ResultAsync } from "neverthrow";
import type { Failure } from "../../failure";
import { MIB } from "../../system/limits";
import { oneLine } from "../../text/printable";
import { type CallFailure, call } from "../call";
import { type ReadReason, readTextFile } from "../input/text";
import { capBody, parseDescribed } from "./document";
import { type SkillOptions, skillsRoots } from "./roots";

/**
 * A skill, without its frontmatter. It pulls in no other skill.
 * @public
 */
export interface Skill {
  readonly id: string;
  readonly name: string;
  /** On one line; empty if the skill has none. */
  readonly description: string;
  readonly body: string;
  /** Whether the body was cut at 64 KiB. */
  readonly truncated: boolean;
  /** The real folder, which the body's relative links start from. */
  readonly folder: string;
}

/**
 * Why there is no skill. The message is one line.
 * @public
 */
export type SkillFailure = Failure<"invalid-id" | ReadReason> | CallFailure;

const SKILL_ID = /^[a-z0-9][a-z0-9-]{0,127}$/;
const SKILL_FILE = "SKILL.md";

/**
 * Finds a skill by its id. {@link skillSection} turns the result into prompt text.
 * @public
 */
export function resolveSkill(id: string, options: SkillOptions = {}): ResultAsync<Skill, SkillFailure> {
  return call(options, [], () => findSkill(id, options));
}

async function findSkill(id: string, options: SkillOptions): Promise<Result<Skill, SkillFailure>> {
  const failure = (reason: SkillFailure["reason"], fault: string): Result<never, SkillFailure> =>
    err({ reason, message: oneLine(`skill \`${typeof id === "string" ? id.slice(0, 128) : typeof id}\` ${fault}`) });
  if (typeof id !== "string" || !SKILL_ID.test(id)) return failure("invalid-id", "is not a valid id");
  for (const root of skillsRoots(options)) {
    const file = await readTextFile(join(root, id, SKILL_FILE), {
      limit: MIB,
      cut: true,
      objection: (real) => basename(real) !== SKILL_FILE && `links to a file not named ${SKILL_FILE}`,
    });
    if (file.isOk()) {
      const { name, description, body } = parseDescribed(file.value.text);
      if (!body && !description) return failure("unreadable", "is empty");
      return ok({ id, name: name || id, description, ...capBody(body), folder: dirname(file.value.realPath) });
    }
    if (file.error.reason !== "not-found") return failure(file.error.reason, `unreadable (${file.error.message})`);
  }
  return failure("not-found", "not found");
}
