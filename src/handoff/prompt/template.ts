import { err, ok, type Result } from "neverthrow";
import * as z from "zod/mini";
import type { Failure } from "../../failure";
import { parseHeader, splitAuthored } from "../input/frontmatter";

/**
 * A value that a role prompt asks for.
 * @public
 */
export interface PromptInput {
  readonly name: string;
  readonly required: boolean;
  /** Advice for whoever fills it in; never enforced. */
  readonly shape: string;
}

/**
 * What a role prompt's frontmatter declares.
 * @public
 */
export interface PromptInfo {
  readonly name: string;
  readonly intent: string;
  readonly inputs: readonly PromptInput[];
  readonly output_shape: string;
  readonly skill_hint: string | null;
}

/**
 * Frontmatter that is not YAML, or not of the right shape.
 * @public
 */
export interface FrontmatterFailure extends Failure<"bad-frontmatter"> {
  /** Counted from the top of the file. */
  readonly line: number;
}

export interface Template {
  readonly info: PromptInfo;
  readonly body: string;
}

export const INPUT_NAME = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_-]{0,127}`;

const text = z.nullish(z.string());
const Input = z.object({
  name: z.string().check(z.regex(new RegExp(`^${INPUT_NAME}$`, "u"), "use letters, digits, _ and -, a letter first")),
  required: z.nullish(z.stringbool({ error: "expected true or false" })),
  shape: text,
});
const Header = z.object({
  name: text,
  intent: text,
  inputs: z.nullish(z.array(Input)),
  output_shape: text,
  skill_hint: text,
});

/** `file` names the source in messages, and `defaultName` stands in for a missing `name`. */
export function parseTemplate(source: string, file: string, defaultName: string): Result<Template, FrontmatterFailure> {
  return splitAuthored(source)
    .andThen((markdown) =>
      parseHeader(Header, markdown).andThen((header) => {
        const inputs = (header.inputs ?? []).map(({ name, required, shape }) => ({
          name,
          required: required ?? false,
          shape: shape ?? "",
        }));
        const seen = new Set<string>();
        for (const { name } of inputs) {
          if (seen.has(name)) return err({ line: markdown.headerLine, message: `input ${name} is declared twice` });
          seen.add(name);
        }
        const info = {
          name: header.name || defaultName,
          intent: header.intent ?? "",
          inputs,
          output_shape: header.output_shape ?? "",
          skill_hint: header.skill_hint?.trim() || null,
        };
        return ok({ info, body: markdown.body });
      }),
    )
    .mapErr(({ line, message }) => ({
      reason: "bad-frontmatter",
      message: `broken frontmatter in ${file}, line ${line}: ${message}`,
      line,
    }));
}
