import { parseDocument } from "yaml";
import type { Scope } from "../../system/scope";
import { asText } from "../json";

/** The session's name in `workspace.yaml`. Every value is read as text, so a session may be called `1.10`. */
export function nameIn(text: string, path: string, scope: Scope): string | null {
  const workspace = parseDocument(text, { schema: "failsafe", uniqueKeys: false });
  if (workspace.errors.length === 0) return asText(workspace.get("name"));
  scope.report("unrecognised", path, "not YAML");
  return null;
}
