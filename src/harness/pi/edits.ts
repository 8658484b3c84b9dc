import { filesInPatch } from "../../format/inputs";
import { asObject, asObjects, asText, type Entry } from "../../source/json";

const EDIT_TOOLS = new Set<unknown>(["edit", "write", "apply_patch"]);
// OMP's `edit` can take one text, a patch or its own hashline form, which names its files in headers.
const HASHLINE_HEADER = /^\[(.+)#[0-9A-Fa-f]{4}\]$/gm;
// OMP's `write` also reaches its scratch files (`local://`) and its other tools (`xd://`).
const URL = /^[a-z][\w+-]+:\/\//i;

/** The files that a call changed, given its result. `home` is for paths that start with `~`. */
export function editedFiles(call: Entry, result: Entry, home: string): string[] {
  const nested = asObjects(asObject(result.nestedCalls).calls).filter(({ status }) => status === "ok");
  const paths = [...ownEdits(call, asObject(result.details)), ...nested.flatMap((each) => ownEdits(each, {}))];
  return paths
    .flatMap((path) => asText(path)?.replace(/^~(?=[\\/])/, () => home) ?? [])
    .filter((path) => !URL.test(path));
}

function ownEdits({ name, arguments: args }: Entry, details: Entry): unknown[] {
  const applied = appliedProposal(name, details);
  if (Array.isArray(applied.files)) return applied.files;
  const input = asObject(args);
  if (!EDIT_TOOLS.has(name) || URL.test(asText(input.path) ?? "")) return [];
  // OMP's results have absolute paths, which stay true when the session is moved.
  const files = Array.isArray(details.perFileResults) ? asObjects(details.perFileResults) : [details];
  if (files.some(({ path, resolvedPath }) => path ?? resolvedPath)) {
    return files.flatMap((file) => (file.isError ? [] : [file.sourcePath, file.path ?? file.resolvedPath]));
  }
  const headers = [...(asText(input.input) ?? "").matchAll(HASHLINE_HEADER)].map((match) => match[1]);
  const entries = asObjects(input.edits).flatMap(({ path, rename }) => [path, rename]);
  return [input.path ?? input.file_path, ...entries, ...headers, ...filesInPatch(input)];
}

/** `ast_edit` only proposes. Its changes are made by a later `resolve`, which is a tool or a device of `write`. */
function appliedProposal(name: unknown, details: Entry): Entry {
  const { tool = name, inner = details } = asObject(details.xdev);
  if (tool !== "resolve" && tool !== "ast_edit") return {};
  const outcome = asObject(tool === "resolve" ? asObject(inner).sourceResultDetails : inner);
  return outcome.applied === true ? outcome : {};
}
