import { isCommonWord, isExpression, isIdentifier } from "./code";
import { isSecretValue, looksGenerated } from "./judge";
import { type Grade, gradeOf, isEnvironmentName, NAME_CUES } from "./names";
import { endAt, matchAt, type Rule, type Span } from "./rule";
import { secretValueAt, type Value } from "./value";

/** A secret's name where it stands in a text. */
interface Name extends Span {
  readonly text: string;
  readonly grade: Grade;
}

/** What can stand between a name and its value, and how to read the value then. */
type Link = readonly [pattern: RegExp, find: (text: string, at: number, name: Name) => Span | null];

// Most cues are words of a sentence or of code, and end here.
const NAME_END =
  /[\w-]{3,48}(?=[=:>"'`\\\]*]|\(["'\\]|[ \t]{1,40}(?:[=:|?"'`]|is[ :]|[!-~]{0,16}\d)|\r?\n {0,40}value|,Parameter)/y;
const NAME_START = /(?<=(?<!\\)((?:(?:api|access|secret|private|license) (?=key))?[\w.-]{0,48}))/iy;
const LINE_END = /[ \t]{0,40}(?:[\r\n#]|\\[nr]|["'`]|$)/y;
const LINE_START = /(?<=(?:^|[\n\ufeff:→"'`]|\\n)[ \t+>#*-]{0,40})/y;

const LINKS: readonly Link[] = [
  // `NAME=x`, `${NAME:-x}`
  [/=(?![=>~ ])|:[-=](?=[^\s}]{1,64}\})/y, assigned],
  // `password: |` and the lines under it
  [/: {1,4}[|>][+-]?(?=\r?\n)/y, block],
  // `password: string = "x"`, `env.PASSWORD ?? "x"`, `setPassword("x")`
  [/(?:: ?[\w&'[\]| ]{1,24}= ?|["'\])]{0,2} (?:\|\||\?\?) |(?<=(?:set|with|\.)\w{0,20})\()(?=\\?["'])/y, literal],
  // `name: x`, `"name": x`, `["name"] = x`, `'name' => x`, `name := x`, `**Name:** x`
  [/[\\"'`\]*]{0,8}[ \t]{0,40}(?::=|=>|[?:]?=(?![=~])|:(?!:)(?:\*\*(?= ))?)[ \t]{0,40}/y, stated],
  // `name: NAME` and `value: x`, in YAML, JSON or XML
  [/[\\"']{0,4},?\s{0,40}[\\"']{0,4}(?:Parameter)?[Vv]alue[\\"']{0,4} ?[:=] ?/y, literal],
  // `define("NAME", "x")`
  [/(?<=\(\\?["'][\w.-]{1,64})\\?["'], ?(?=\\?["'])/y, argument],
  // `<password>x</password>`
  [/(?<=<[\w:.-]{1,64}|(?:name|key)="[\w.-]{1,64}")>(?:<!\[CDATA\[)?|">/y, element],
  // `PASSWORD 'x'`, `the password is x`, `set api_key x`
  [/[ \t]{1,40}(?:is:? )?/y, mentioned],
];

/** Values that follow a secret's name, in any syntax. */
export function assignmentRule(): Rule {
  return { cues: NAME_CUES, find: findAssigned };
}

function findAssigned(text: string, at: number): Span | null {
  const end = endAt(NAME_END, text, at);
  if (end === null) return null;
  const start = at - (matchAt(NAME_START, text, at)?.[1]?.length ?? 0);
  const written = text.slice(start, end);
  const grade = gradeOf(written) ?? (written === "key" && text[end] === "=" ? "possible" : null);
  if (!grade) return null;
  for (const [pattern, find] of LINKS) {
    const valueAt = endAt(pattern, text, end);
    if (valueAt !== null) return find(text, valueAt, { start, end, text: written, grade });
  }
  return null;
}

function literal(text: string, at: number, { grade }: Name): Span | null {
  return secretValueAt(text, at, (value) => isSecretValue(grade, value.text));
}

/** After a tight `=`, a value is a literal, unless it is a keyword argument or minified code. */
function assigned(text: string, at: number, name: Name): Span | null {
  return secretValueAt(text, at, (value) => {
    if (!isSecretValue(name.grade, value.text)) return false;
    if (value.isQuoted) return !repeatsName(value, name);
    if (isEnvironmentName(name.text))
      return !/^[\w.]+[([](?:["'$]|$)|^(?:process|os)\.env/.test(value.text) || /\d/.test(value.text);
    if (isExpression(value.text) || isCommonWord(value.text) || /^(?:this|self|\w)\./.test(name.text)) return false;
    const isArgument = /[,)]/.test(text.charAt(value.end)) || value.text.length < 3 || repeatsName(value, name);
    return !isArgument || !isIdentifier(value.text) || looksGenerated(value.text);
  });
}

/** After `:` or a spaced `=`, a value without quotes may be a type, a variable or the rest of a sentence. */
function stated(text: string, at: number, name: Name): Span | null {
  // `isNew ? "password" : "text"`, a path before a line number, and a variable set to nothing
  if (text[name.start - 1] === "/" && text[name.end] === ":") return null;
  if (isEnvironmentName(name.text) && text.startsWith("= ", name.end) && endAt(/["']/y, text, at) === null) return null;
  if (/\? ["']?$/.test(text.slice(Math.max(0, name.start - 3), name.start))) return null;
  const isSetting = endAt(LINE_START, text, name.start) !== null && !/^(?:this|self)\./.test(name.text);
  const span = secretValueAt(text, at, (value) => {
    if (!isSecretValue(name.grade, value.text) || repeatsName(value, name)) return false;
    if (value.isQuoted) return true;
    if (isExpression(value.text) || isCommonWord(value.text)) return false;
    if (!isIdentifier(value.text)) return /[\d!@#$%^&*]/.test(value.text) || isSetting;
    if (/^[A-Z]+_[A-Z\d_]+$/.test(value.text)) return false;
    if (looksGenerated(value.text)) return !/^[,;)]/.test(text.charAt(value.end)) || !/^[a-z]+[A-Z_]/.test(value.text);
    const isVariable = text.slice(name.end, at).includes("=") && /[a-z][A-Z_]/.test(value.text);
    return (isSetting || isEnvironmentName(name.text)) && !isVariable && endAt(LINE_END, text, value.end) !== null;
  });
  return span ?? (isSetting && name.grade === "password" ? phrase(text, at) : null);
}

/** YAML and INI need no quotes around a phrase. */
function phrase(text: string, at: number): Span | null {
  const [words] = matchAt(/[a-z]{2,20}(?: [a-z\d]{2,20}){2,12}(?=[\r\n]|$)/y, text, at) ?? [];
  const isSecret = words && !words.split(" ").some(isCommonWord) && isSecretValue("password", words);
  return isSecret ? { start: at, end: at + words.length } : null;
}

/** `password=password` passes a variable on, and `API_KEY = "api_key"` names a field. */
function repeatsName(value: Value, name: Name): boolean {
  const letters = (text: string): string => text.replace(/[^A-Za-z\d]/g, "").toLowerCase();
  return letters(value.text) === letters(name.text.slice(name.text.lastIndexOf(".") + 1));
}

function argument(text: string, at: number, name: Name): Span | null {
  return literal(
    text,
    at,
    isEnvironmentName(name.text) || name.grade === "possible" ? name : { ...name, grade: "likely" },
  );
}

function element(text: string, at: number, { grade }: Name): Span | null {
  const [content] = matchAt(/[^<\r\n]{1,4096}?(?=<\/|\]\]>)/y, text, at) ?? [];
  const isLabel = text[at - 2] === '"' && !/(?:name|key)="[\w.-]+">$/.test(text.slice(Math.max(0, at - 80), at));
  return content && !isLabel && isSecretValue(grade, content) ? { start: at, end: at + content.length } : null;
}

function block(text: string, at: number, name: Name): Span | null {
  const [opening, indent = "", firstLine = ""] = matchAt(/\r?\n( {1,80})(?=(\S.{0,200}))/y, text, at) ?? [];
  if (!opening || !isSecretValue(name.grade, firstLine)) return null;
  const start = at + opening.length;
  let end = at;
  const lineStart = opening.endsWith(`\r\n${indent}`) ? `\r\n${indent}` : `\n${indent}`;
  while (text.startsWith(lineStart, end)) end = endAt(/[^\r\n]*/y, text, end + lineStart.length) ?? text.length;
  return { start, end };
}

/** With only a space between, a value must speak for itself, except in SQL's `PASSWORD 'x'`. */
function mentioned(text: string, at: number, name: Name): Span | null {
  const isSql =
    isEnvironmentName(name.text) ||
    /\b(?:with|encrypted|login) $/i.test(text.slice(Math.max(0, name.start - 12), name.start));
  const isStatement = text.slice(name.end, at).includes("is");
  return secretValueAt(text, at, (value) => {
    if (name.grade === "password" && value.isQuoted && (isSql || isStatement))
      return isSecretValue("password", value.text);
    if (!value.isQuoted && (isExpression(value.text) || isCommonWord(value.text))) return false;
    const isSure = name.grade === "password" || (name.grade === "secret" && isStatement);
    return (
      isSecretValue(isSure ? "likely" : "possible", value.text) &&
      (isSure || !/[./]/.test(value.text) || name.grade === "secret")
    );
  });
}
