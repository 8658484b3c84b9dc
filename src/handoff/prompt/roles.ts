import { existsSync } from "node:fs";
import { join } from "node:path";
import { errAsync, type ResultAsync } from "neverthrow";
import * as z from "zod/mini";
import type { Failure } from "../../failure";
import { type CallFailure, call } from "../call";
import { check } from "../input/shape";
import { type ReadReason, readTextFile } from "../input/text";
import { packageRoot } from "../package-root";
import type { Inputs } from "./inputs";
import { fill, type Rendered, type TemplateFailure } from "./render";
import { type FrontmatterFailure, type PromptInfo, parseTemplate, type Template } from "./template";

/**
 * Names the file `ROOT/ROLE/prompts/PROMPT.md`.
 * @public
 */
export interface PromptOptions {
  readonly role: string;
  readonly prompt: string;
  /** Default: `agents/roles` in the working folder or, where there is none, the package's samples. */
  readonly root?: string | undefined;
}

/**
 * A role prompt, and the values to fill it with.
 * @public
 */
export interface RenderOptions extends PromptOptions {
  readonly inputs?: Inputs | undefined;
}

/**
 * Why a role prompt could not be read.
 * @public
 */
export type PromptFailure = Failure<"invalid-id" | ReadReason> | FrontmatterFailure | CallFailure;

const Id = z
  .string()
  .check(z.regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,127}$/u, "not a valid id (letters, digits, . _ -)"));
const Location = z.object({ role: Id, prompt: Id });
const ROLES = join("agents", "roles");

/**
 * Reads a role prompt and fills it, as {@link renderTemplate} does.
 * @public
 */
export function renderPrompt(options: RenderOptions): ResultAsync<Rendered, PromptFailure | TemplateFailure> {
  return call(options, [], () =>
    loadTemplate(options).andThen((template) => fill(template, options.inputs ?? {})),
  ).mapErr(asRenderFailure);
}

/**
 * Reads what a role prompt declares, without filling it.
 * @public
 */
export function inspectPrompt(options: PromptOptions): ResultAsync<PromptInfo, PromptFailure> {
  return call(options, [], () => loadTemplate(options).map(({ info }) => info)).mapErr(asPromptFailure);
}

/** A fault in the options that name a prompt or fill it has the renderer's own reason. */
export function asRenderFailure<Fault extends Failure<string>>(
  failure: Fault,
): Fault | Failure<"invalid-id" | "bad-inputs"> {
  const isAboutInputs = "option" in failure && failure.option === "inputs";
  return isAboutInputs ? { reason: "bad-inputs", message: failure.message } : asPromptFailure(failure);
}

function asPromptFailure<Fault extends Failure<string>>(failure: Fault): Fault | Failure<"invalid-id"> {
  const isAboutId = "option" in failure && (failure.option === "role" || failure.option === "prompt");
  return isAboutId ? { reason: "invalid-id", message: failure.message } : failure;
}

export function rolesRoot(root: string | undefined): string {
  return root ?? (existsSync(ROLES) ? ROLES : sampleRoles());
}

export function sampleRoles(): string {
  return join(packageRoot() ?? ".", ROLES);
}

function loadTemplate(options: PromptOptions): ResultAsync<Template, PromptFailure> {
  const location = check(Location, options);
  if (location.isErr()) return errAsync({ reason: "invalid-id", message: location.error.message });
  const { role, prompt, root } = options;
  const path = join(rolesRoot(root), role, "prompts", `${prompt}.md`);
  return readTextFile(path, { objection: (real) => !real.endsWith(".md") && "links to a file that is not Markdown" })
    .mapErr((failure) =>
      failure.reason === "not-found"
        ? { ...failure, message: `prompt not found: ${role}/${prompt} (no file ${path})` }
        : failure,
    )
    .andThen(({ text }) => parseTemplate(text, path, prompt));
}
