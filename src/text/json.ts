import { maskArguments, maskField, nameOfValue } from "./fields";
import { wholeText } from "./preview";

/**
 * A read-only JSON value, such as a tool's input.
 * @public
 */
export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

// `JSON.parse` reads any depth, but `JSON.stringify` overflows the stack, and `jq` stops at 256.
const DEEPEST = 100;
const TOO_DEEP = "[nested too deeply]";
// No secret that is known by its shape is shorter.
const SHORTEST_SECRET_KEY = 20;

/**
 * A copy of a parsed value as plain JSON, with well-formed text. A secret is masked by its shape, its key or the
 * argument before it. Lists and objects more than 100 levels deep become `[nested too deeply]`.
 */
export function cleanJson(value: unknown, masksSecrets: boolean): Json {
  return clean(value, "", 0, masksSecrets);
}

/** `name` is what the value is called: its key, its list's key, or the `name` beside a `value`. */
function clean(value: unknown, name: string, depth: number, masksSecrets: boolean): Json {
  switch (typeof value) {
    case "string":
      return wholeText(masksSecrets ? (maskField(name, value) ?? value) : value, masksSecrets);
    case "number":
      if (!Number.isFinite(value)) return null;
      return masksSecrets ? (maskField(name, String(value)) ?? value) : value;
    case "boolean":
      return value;
    case "object":
      if (value === null) return null;
      if (depth >= DEEPEST) return TOO_DEEP;
      if (!Array.isArray(value)) return cleanObject(value, name, depth, masksSecrets);
      return Array.from(masksSecrets ? maskArguments(value) : value, (item) =>
        clean(item, name, depth + 1, masksSecrets),
      );
    default:
      return null;
  }
}

function cleanObject(object: object, name: string, depth: number, masksSecrets: boolean): Json {
  const copy: Record<string, Json> = {};
  let renamed = 0;
  for (const [key, value] of Object.entries(object)) {
    if (value === undefined) continue;
    const valueName = key === "value" || key === "Value" ? nameOfValue(object, name) : key;
    const cleaned = clean(value, valueName, depth + 1, masksSecrets);
    let cleanKey = wholeText(key, masksSecrets && key.length >= SHORTEST_SECRET_KEY);
    // Two keys that clean to the same text must not become one.
    if (Object.hasOwn(copy, cleanKey)) cleanKey += ` ${++renamed}`;
    // Assigning to `__proto__` would set the prototype.
    if (cleanKey !== "__proto__") copy[cleanKey] = cleaned;
    else
      Object.defineProperty(copy, cleanKey, { value: cleaned, enumerable: true, writable: true, configurable: true });
  }
  return copy;
}
