import { cover, mask } from "./mask";
import { printable } from "./printable";
import { findSecrets } from "./secrets/find";
import { isSecretValue } from "./secrets/judge";
import { gradeOfVariable, NAME_CUES } from "./secrets/names";
import { MASK } from "./secrets/rule";

const SECRET_NAME = /* @__PURE__ */ new RegExp(`${NAME_CUES.join("|")}|cookie`, "i");
const LONGEST_NAME = 100;
const MOST_ARGUMENTS = 256;
const LONGEST_ARGUMENT = 4096;

/** A field's value masked because of the field's name, or `null` if the name gives no cause. */
export function maskField(key: string, value: string): string | null {
  const name = printable(key);
  if (name.length > LONGEST_NAME || !SECRET_NAME.test(name)) return null;
  if (/(?:cookies?|authorization)$/i.test(name)) {
    const header = /cookie/i.test(name) ? "Cookie: " : "Authorization: ";
    return mask(header + value).slice(header.length);
  }
  const grade = gradeOfVariable(name);
  return grade && isSecretValue(grade, value) ? cover(value, [{ start: 0, end: value.length }]) : null;
}

/** What the `value` of `{ name: "DB_PASSWORD", value: "…" }` is called, in an object that is called `outer`. */
export function nameOfValue(pair: Partial<Record<"name" | "Name" | "key" | "Key", unknown>>, outer: string): string {
  // Any cookie may be a session's, whatever its name.
  if (/^cookies?$/i.test(outer)) return "token";
  return [pair.name, pair.Name, pair.key, pair.Key].find((name) => typeof name === "string") ?? outer;
}

/** A list with the secrets masked that only their neighbours give away, as in `["mysql", "--password", "…"]`. */
export function maskArguments(list: readonly unknown[]): readonly unknown[] {
  if (list.length < 2 || list.length > MOST_ARGUMENTS || !list.every((item) => typeof item === "string")) return list;
  const [name = "", value = ""] = list;
  // A header or a variable as a pair. A list of names, such as `["password", "email"]`, has the same form.
  if (list.length === 2 && /^[A-Z][\w-]+$/.test(name) && !/^[A-Z_]+$/.test(value)) {
    return [name, maskField(name, value) ?? value];
  }
  // Each argument stays one word of the line, and keeps the length that it has in print.
  const words = list.map((item) => printable(item.slice(0, LONGEST_ARGUMENT)).replace(/[\s"'`\\|;&]/g, "~"));
  const spans = findSecrets(words.join(" "));
  let end = -1;
  return list.map((item, index) => {
    const start = end + 1;
    end = start + (words[index]?.length ?? 0);
    const span = spans.find((each) => each.start >= start && each.start < end);
    // What an argument gives away by itself is masked later, with its real spaces and quotes.
    if (!span || mask(item) !== item) return item;
    const kept = printable(item).slice(0, span.start - start);
    return /\s/.test(kept) ? item : kept + MASK;
  });
}
