import { CST, Parser } from "yaml";
import { asText } from "../../source/json";
import type { Scope } from "../../system/scope";

/** The session's name in `workspace.yaml`. The syntax tree is enough, and keeps a name such as `1.10` as text. */
export function nameIn(text: string, path: string, scope: Scope): string | null {
  const root = [...new Parser().parse(text)].find((token) => token.type === "document")?.value;
  const complain = (): void => scope.report("unrecognised", path, "its name is not YAML text");
  const pairs = root?.type === "block-map" || root?.type === "flow-collection" ? root.items : [];
  const name = pairs.find(({ key }) => CST.resolveAsScalar(key, true, complain)?.value === "name")?.value;
  if (name && !CST.isScalar(name)) complain();
  return asText(CST.resolveAsScalar(name, true, complain)?.value);
}
