import { win32 } from "node:path";
import type { Call, CallResult, Event } from "../../format/events";
import { filesInPatch, questionsIn, resolveFrom } from "../../format/inputs";
import { asObject, asObjects, asText, type Entry } from "../../source/json";
import type { FolderAt } from "./folders";

const PATH_EDITORS = new Set(["edit", "create", "str_replace", "insert", "str_replace_editor"]);
const EXIT_NOTICE = /^<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>$/;

type Approval = Event & { readonly kind: "approval"; readonly id: string };

/** From a message's tool request, or from the start of its execution. */
export function callOf(request: Entry, at: unknown): Call {
  const name = asText(request.name ?? request.toolName) ?? "";
  const input = request.arguments;
  const asks = name === "ask_user" || name === "exit_plan_mode";
  const question = asks ? questionOf(asObject(input)) : null;
  const edits = editsIn(name, input);
  const summary = question ?? (name === "apply_patch" ? asText(edits.join(", ")) : null);
  return { kind: "call", id: request.toolCallId, name, input, asks, question, summary, edits, at };
}

// A command that ran is a `success`, whatever its exit code.
export function resultOf(body: Entry, at: unknown): CallResult {
  const text = asText(asObject(body.result).content) ?? asText(asObject(body.error).message) ?? "";
  const exitCode = asObject(body.shellExecution).exitCode ?? Number(EXIT_NOTICE.exec(shellNotice(text))?.[1] ?? 0);
  return { kind: "result", id: body.toolCallId, text, failed: body.success === false || exitCode !== 0, at };
}

/** A result names the changed files by their absolute paths. Older versions do not, and a call's may be relative. */
export function withEditedFiles(call: Call, { fileEdits }: Entry, folderAt: FolderAt): Call {
  const named = asObjects(fileEdits).flatMap(({ path }) => asText(path) ?? []);
  if (named.length > 0) return { ...call, edits: named };
  const { edits = [] } = call;
  // These rules take a POSIX path for absolute too.
  if (edits.every((path) => win32.isAbsolute(path))) return call;
  return {
    ...call,
    // Finding the folder searches the whole log, which a row, needing no paths, is spared.
    get edits(): string[] {
      return edits.map((path) => resolveFrom(folderAt(call.at), path));
    },
  };
}

/** The last line of a shell tool's output, where Copilot says what became of the command. */
export function shellNotice(output: string): string {
  const text = output.trimEnd();
  return text.endsWith(">") ? text.slice(text.lastIndexOf("\n") + 1) : "";
}

export function approvalOf({ requestId, permissionRequest }: Entry, at: unknown): Approval {
  const { fullCommandText, fileName, path, url, toolName, intention } = asObject(permissionRequest);
  const subject = [intention, fileName ?? path ?? url ?? toolName].flatMap((part) => asText(part) ?? []).join(": ");
  const question = asText(fullCommandText) ?? asText(subject);
  return { kind: "approval", id: `permission ${asText(requestId)}`, question, at };
}

function editsIn(name: string, input: unknown): string[] {
  if (name === "apply_patch") return filesInPatch(input);
  const { path, command } = asObject(input);
  return PATH_EDITORS.has(name) && command !== "view" && typeof path === "string" ? [path] : [];
}

/** A plan's summary, or a form: a message and the JSON Schema of its fields. Older versions ask a plain question. */
function questionOf(input: Entry): string | null {
  const message = asText(input.message) ?? asText(input.summary);
  if (message === null) return questionsIn(input);
  const fields = Object.entries(asObject(asObject(input.requestedSchema).properties)).map(([name, field]) => ({
    question: asText(asObject(field).title) ?? name,
    options: optionsOf(asObject(asObject(field).items ?? field)),
  }));
  const questions = fields.length === 1 ? [{ ...fields[0], question: message }] : [message, ...fields];
  return questionsIn({ questions });
}

function optionsOf(schema: Entry): unknown {
  return (
    schema.enumNames ?? schema.enum ?? asObjects(schema.oneOf ?? schema.anyOf).map((each) => each.title ?? each.const)
  );
}
