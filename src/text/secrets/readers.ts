import { isCommonWord, isExpression, isIdentifier } from "./code";
import { isSecretValue, looksGenerated, looksRandom } from "./judge";
import { type Grade, isEnvironmentName } from "./names";
import { endAt, matchAt, type Span } from "./rule";
import { secretValueAt, type Value } from "./value";

/** A secret's name where it stands in a text. */
export interface Name extends Span {
  readonly text: string;
  readonly grade: Grade;
}

/** Gives the value at `at` if, in the reader's syntax and under this name, it is a secret. */
export type Reader = (text: string, at: number, name: Name) => Span | null;

const LINE_END = /[ \t]{0,40}(?:[\r\n#]|\\[nr]|["'`]|$)/y;
// Or what tools put before a line: a path, a number, a diff's mark.
const LINE_START = /(?<=(?:^|[\n\ufeff:→"'`]|\\n)[ \t+>#*-]{0,40})/y;
const AFTER_CONDITION = /(?<=\? ["']?)/y;
const AFTER_SETTER = /(?<=\b(?:ENV|set|setx|setenv) (?:-\w{1,8} )?(?:\S{1,64}:)?)/y;
const AFTER_SQL = /(?<=\b(?:with|encrypted|login|(?:user|role) \S{1,64}) )/iy;
// `mount -o user=me,password=x,ro`
const AMONG_OPTIONS = /(?<= -o \S{0,200})/y;
const COMMAND_END = /["']?(?:$|[\r\n;"]| [&|>-]|\\n)/y;
// `os.getenv(`, `process.env.NAME`
const LOOKUP = /^[A-Za-z_.]+[([](?:["'$]|$)|^(?:process|os)\.env/;

export function literal(text: string, at: number, { grade }: Name): Span | null {
  return secretValueAt(text, at, (value) => isSecretValue(grade, value.text));
}

/** After a tight `=`, a value is a literal, unless it is a keyword argument or minified code. */
export function assigned(text: string, at: number, name: Name): Span | null {
  return secretValueAt(text, at, (value) => {
    if (!isSecretValue(name.grade, value.text)) return false;
    if (value.isQuoted) return !repeatsName(value, name);
    if (isEnvironmentName(name.text)) return !LOOKUP.test(value.text);
    if (isExpression(value.text) || isCommonWord(value.text) || /^(?:this|self|\w)\./.test(name.text)) return false;
    if (endAt(AMONG_OPTIONS, text, name.start) !== null) return true;
    const isArgument = /[,)]/.test(text.charAt(value.end)) || value.text.length < 3 || repeatsName(value, name);
    return !isArgument || !isIdentifier(value.text) || looksGenerated(value.text);
  });
}

/** After `:` or a spaced `=`, a value without quotes may be a type, a variable or the rest of a sentence. */
export function stated(text: string, at: number, name: Name): Span | null {
  const link = text.slice(name.end, at);
  const isPath = text[name.start - 1] === "/" && link.startsWith(":");
  // `isHidden ? "password" : "text"`
  if (isPath || endAt(AFTER_CONDITION, text, name.start) !== null) return null;
  const isSetting = endAt(LINE_START, text, name.start) !== null && !/^(?:this|self)\./.test(name.text);
  const span = secretValueAt(text, at, (value) => {
    if (!isSecretValue(name.grade, value.text) || repeatsName(value, name)) return false;
    if (value.isQuoted) return true;
    if (isExpression(value.text) || isCommonWord(value.text)) return false;
    // `PASSWORD= npm start` sets it to nothing, and `passwd:uid` is no pair.
    if (link === "= " || link === ":") return !value.text.includes("=") && looksGenerated(value.text);
    if (!isIdentifier(value.text)) return /[\d!@#$%^&*]/.test(value.text) || isSetting;
    if (isVariable(text, value, name, link)) return false;
    const endsLine = endAt(LINE_END, text, value.end) !== null;
    return looksGenerated(value.text) || (endsLine && (isSetting || isEnvironmentName(name.text)));
  });
  return span ?? (isSetting && name.grade === "password" ? phrase(text, at) : null);
}

/** `DB_PASSWORD`, `token = parent2`, `password = new_password`, `{ password: userPassword2, … }` */
function isVariable(text: string, value: Value, { grade }: Name, link: string): boolean {
  if (/^[A-Z]+_[A-Z\d_]+$/.test(value.text)) return true;
  if (grade === "likely" && /^[A-Za-z]+\d$/.test(value.text) && !looksRandom(value.text)) return true;
  if (!/^[a-z]+[A-Z_]/.test(value.text)) return false;
  return /[,;)]/.test(text.charAt(value.end)) || (link.includes("=") && !/\d/.test(value.text));
}

/** YAML and INI need no quotes around a phrase. */
function phrase(text: string, at: number): Span | null {
  const [words] = matchAt(/[A-Za-z]{2,20}(?: [A-Za-z\d]{2,20}){2,12}(?=[\r\n]|$)/y, text, at) ?? [];
  const isSecret = words && !words.split(" ").some(isCommonWord) && isSecretValue("password", words);
  return isSecret ? { start: at, end: at + words.length } : null;
}

/** `password=password` passes a variable on, and `API_KEY = "api_key"` names a field. */
function repeatsName(value: Value, name: Name): boolean {
  const letters = (text: string): string => text.replace(/[^A-Za-z\d]/g, "").toLowerCase();
  return letters(value.text) === letters(name.text.slice(name.text.lastIndexOf(".") + 1));
}

/** The string after a quoted name is often something else: `check("password", "too short")`. */
export function argument(text: string, at: number, name: Name): Span | null {
  if (name.text.startsWith("-")) return commandArgument(text, at, name.grade);
  const isSure = isEnvironmentName(name.text) || name.grade === "possible";
  return literal(text, at, isSure ? name : { ...name, grade: "likely" });
}

/** Help and prose have flags too: `--token TOKEN`, `pass --token to the command`. */
export function commandArgument(text: string, at: number, grade: Grade): Span | null {
  return secretValueAt(text, at, ({ text: value, isQuoted }) => {
    if (/^--?[A-Za-z][a-z-]*(?:=|$)|^(?:id|env|file|pass)[=:]/.test(value)) return false;
    const isSyntax = /^[<>|&[(]|^[A-Z_]*(?:PASS(?:WORD|WD|PHRASE)?|PWD?|SECRET|TOKEN|KEY|VALUE|FILE|NAME)$/.test(value);
    return (isQuoted || !(isSyntax || isCommonWord(value))) && isSecretValue(grade, value);
  });
}

export function element(text: string, at: number, { grade }: Name): Span | null {
  const [content] = matchAt(/[^<\r\n]{1,4096}?(?=<\/|\]\]>)/y, text, at) ?? [];
  return content && isSecretValue(grade, content) ? { start: at, end: at + content.length } : null;
}

/** The lines that are indented like the first. */
export function block(text: string, at: number, { grade }: Name): Span | null {
  const [indent, firstLine = ""] = matchAt(/\r?\n {1,80}(?=(\S.{0,200}))/y, text, at) ?? [];
  if (!indent || !isSecretValue(grade, firstLine)) return null;
  let end = at;
  while (text.startsWith(indent, end)) end = endAt(/[^\r\n]*/y, text, end + indent.length) ?? text.length;
  return { start: at + indent.length, end };
}

/** With only a space between, a value must speak for itself, unless a command or SQL says what it is. */
export function mentioned(text: string, at: number, name: Name): Span | null {
  const link = text.slice(name.end, at);
  // Help puts a flag's description a column away.
  if (/^--?[A-Za-z]/.test(name.text)) return commandArgument(text, at, link.startsWith("  ") ? "possible" : name.grade);
  if (endAt(AFTER_SETTER, text, name.start) !== null) {
    const span = commandArgument(text, at, name.grade);
    if (span && endAt(COMMAND_END, text, span.end) !== null) return span;
  }
  const isStatement = link.includes("is");
  const isSure = name.grade === "password" || (name.grade === "secret" && isStatement);
  return secretValueAt(text, at, ({ text: value, isQuoted }) => {
    if (isQuoted && name.grade === "password") {
      const isLiteral = isStatement || isEnvironmentName(name.text) || endAt(AFTER_SQL, text, name.start) !== null;
      if (isLiteral) return isSecretValue("password", value);
    }
    if (!isQuoted && (isExpression(value) || isCommonWord(value))) return false;
    if (isSure) return isSecretValue("likely", value);
    // A test runner's `PASS` is followed by a path.
    return isSecretValue("possible", value) && (name.grade === "secret" || !/[./]/.test(value));
  });
}
