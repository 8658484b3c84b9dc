import { err, ok, type Result } from "neverthrow";
import type { Failure } from "../../failure";
import { invalid } from "../call";
import { MAX_TEXT_BYTES, tooLarge } from "../input/text";
import { type Inputs, inputTexts } from "./inputs";
import { type FrontmatterFailure, INPUT_NAME, parseTemplate, type Template } from "./template";

/**
 * A filled prompt. The skill is only named; whoever hands the prompt on attaches it.
 * @public
 */
export interface Rendered {
  readonly rendered: string;
  readonly skill_hint: string | null;
}

/**
 * Inputs and placeholders that do not fit each other.
 * @public
 */
export interface NamesFailure extends Failure<"missing-input" | "unknown-input" | "undeclared-placeholder"> {
  /** The inputs or placeholders at fault, sorted. */
  readonly names: readonly string[];
}

/**
 * Why a template could not be filled.
 * @public
 */
export type TemplateFailure =
  FrontmatterFailure | NamesFailure | Failure<"bad-inputs" | "too-large" | "invalid-options">;

// Braces are escaped by doubling: a backslash would be misread in `C:\Users\{{name}}`.
const BRACES = /\{\{\{\{([^{}]*)\}\}\}\}|\{\{([^{}]*)\}\}/g;
const NAME = new RegExp(`^${INPUT_NAME}$`, "u");
const MAX_NAMES_IN_MESSAGE = 20;

/**
 * Fills the `{{placeholders}}` of a role prompt's text, frontmatter included, in one literal pass. Pure.
 * @public
 */
export function renderTemplate(source: string, inputs: Inputs = {}): Result<Rendered, TemplateFailure> {
  if (typeof source !== "string") return err(invalid("source: expected the text of a template"));
  return parseTemplate(source, "the template", "").andThen((template) => fill(template, inputs));
}

export function fill({ info, body }: Template, inputs: Inputs): Result<Rendered, TemplateFailure> {
  return inputTexts(inputs).andThen((values): Result<Rendered, TemplateFailure> => {
    const declared = new Set(info.inputs.map(({ name }) => name));
    const missing = info.inputs.flatMap(({ name, required }) => (required && !values.get(name)?.trim() ? name : []));
    if (missing.length) return err(misfit("missing-input", "missing required input(s)", missing));

    const spellings = new Set([...declared].map(bareSpelling));
    const isPlaceholder = (name: string): boolean => NAME.test(name) || spellings.has(bareSpelling(name));
    const undeclared = new Set<string>();
    let added = 0;
    const rendered = body.replace(BRACES, (written, escaped: string | undefined, inner: string) => {
      const name = (escaped ?? inner).trim();
      if (!isPlaceholder(name)) return written;
      if (escaped) return `{{${escaped}}}`;
      if (!declared.has(name)) {
        undeclared.add(name);
        return written;
      }
      const value = values.get(name) ?? "";
      added += value.length;
      return added > MAX_TEXT_BYTES ? "" : value;
    });
    if (undeclared.size) return err(misfit("undeclared-placeholder", "undeclared placeholder(s)", undeclared));

    // A stray name may be the misspelling of an absent one. With none absent, it is only surplus.
    const isComplete = [...declared].every((name) => values.has(name));
    const unknown = isComplete ? [] : [...values.keys()].filter((name) => !declared.has(name));
    const choices = [...declared].join(", ");
    if (unknown.length) return err(misfit("unknown-input", `the prompt takes ${choices}; unknown input(s)`, unknown));
    if (Math.max(added, Buffer.byteLength(rendered)) > MAX_TEXT_BYTES) return err(tooLarge("the rendered prompt"));
    return ok({ rendered, skill_hint: info.skill_hint });
  });
}

/** `{{user name}}` and `{{user.name}}` are meant for a declared `user-name`; other braces may be another language's. */
function bareSpelling(name: string): string {
  return name.replace(/(?<=[\p{L}\p{N}])[\s.\p{Pc}\p{Pd}]|\p{Cf}/gu, "").toLowerCase();
}

function misfit(reason: NamesFailure["reason"], lead: string, culprits: Iterable<string>): NamesFailure {
  const names = [...culprits].sort();
  const more = names.length > MAX_NAMES_IN_MESSAGE ? ", …" : "";
  return { reason, message: `${lead}: ${names.slice(0, MAX_NAMES_IN_MESSAGE).join(", ")}${more}`, names };
}
