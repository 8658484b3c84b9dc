import { CST, Parser } from "yaml";
import { asText } from "../../source/json";
import type { Scope } from "../../system/scope";

/** The first of these fields that `workspace.yaml` has. The syntax tree is enough, and keeps `1.10` as text. */
export function fieldIn(text: string, names: readonly string[], path: string, scope: Scope): string | null {
  const root = [...new Parser().parse(text)].find((token) => token.type === "document")?.value;
  const pairs = root?.type === "block-map" || root?.type === "flow-collection" ? root.items : [];
  for (const name of names) {
    const complain = (): void => scope.report("unrecognised", path, `its ${name} is not YAML text`);
    const token = pairs.find(({ key }) => CST.resolveAsScalar(key, true, complain)?.value === name)?.value;
    if (token && !CST.isScalar(token)) complain();
    const value = asText(CST.resolveAsScalar(token, true, complain)?.value);
    if (value !== null && !(token?.type === "scalar" && value === "null")) return value;
  }
  return null;
}
