import { isSecretValue, JUDGED_CHARS } from "./judge";
import { type Grade, gradeOf, gradeOfVariable, NAME_CUES } from "./names";
import { argument, assigned, block, element, literal, mentioned, type Name, type Reader, stated } from "./readers";
import { endAt, matchAt, type Rule, type Span, shape } from "./rule";

// Most cues are words of a sentence or of code, and end here. A name is followed by a mark, or by a space and then a
// mark, "is" or a digit; after a flag or a name in snake case, a space is enough.
const NAME_END =
  /(?!passe|author\b)[\w-]{3}(?:(?![\w-])|[\w-]{1,45}(?![\w-]))(?=[=:>"'`\\\]*<%]|\(["'\\]|[ \t]+(?:[=:|?"'`]|is[ :]|for |FOR |-> |Type=|[!-/:-~]*\d)|(?<=[-_]\w*)[ \t]|\r?\n +value|,Parameter)/y;
const NAME_START = /(?<=(?<!\\)((?:(?:api|access|secret|private|license) (?=key))?[\w.-]{0,48}))/iy;

/** What can stand between a name and its value, and how to read the value then. The first that matches decides. */
const LINKS: readonly (readonly [pattern: RegExp, read: Reader])[] = [
  // `auth=("user", "x")`, `BasicAuth("user", "x")`
  [
    /(?<=[Aa]uth) ?=? ?\(["'][^"'\s]{1,64}["'], ?(?=["'])/y,
    (text, at, name) => literal(text, at, { ...name, grade: "password" }),
  ],
  // `NAME=x`, `${NAME:-x}`, `name%3Dx`
  [/=(?![=>~ ])|:[-=](?=[^\s}]{1,64}\})|%3D/y, assigned],
  // `password: |` and the lines under it
  [/: {1,4}[|>][+-]?(?=\r?\n)/y, block],
  // `password: string = "x"`, `env.PASSWORD ?? "x"`, `setPassword("x")`, `PASSWORD FOR user = 'x'`
  [
    /(?:: ?[\w&'[\]| ]{1,24}= ?|["'\])]{0,2} (?:\|\||\?\?) |(?<=(?:set|with|\.|= (?=PASS))\w{0,20})\()(?=\\?["'])/y,
    literal,
  ],
  // `name: x`, `"name": x`, `["name"] = x`, `'name' => x`, `name := x`, `**Name:** x`, `Password for me: x`
  [
    /(?:[\\"'`\]*]{0,8}| (?:for|FOR) \S{1,64}?)[ \t]{0,40}(?::=|=>|[?:]?=(?![=~])|:(?!:)(?:\*\*(?= ))?)[ \t]{0,40}/y,
    stated,
  ],
  // `name: NAME` and `value: x`, in YAML, JSON or XML
  [/[\\"']{0,4},?\s{0,40}[\\"']{0,4}(?:Parameter)?[Vv]alue[\\"']{0,4} ?[:=] ?/y, literal],
  // `define("NAME", "x")`, `["--name", "x"]`
  [/(?<=(?:\(\\?["']|["']-)[\w.-]{1,64})\\?["'], ?(?=\\?["'])/y, argument],
  // `<password>x</password>`, `<string name="password">x</string>`, `<key>password</key><string>x</string>`
  [
    /(?:(?<=<[\w:.-]{1,64})(?: Type="[^"]{0,200}")?|(?<=(?:name|key)="[\w.-]{1,64})"|<\/key>\s{0,40}<string)>(?:<!\[CDATA\[)?/y,
    element,
  ],
  // `--name x`, `PASSWORD 'x'`, `the password is x`, `set api_key x`, `| password | x |`
  [/[ \t]{1,40}(?:is:? |-> |(?<=\| [\w -]{1,64})\| |\\\r?\n[ \t]{0,40})?/y, mentioned],
];

/** "Password" in other languages. A cue needs three characters, so the Chinese ones have their mark. */
const OTHER_WORDS = [
  ...["passwort", "kennwort", "wachtwoord", "contraseña", "senha", "mot de passe", "пароль", "비밀번호", "パスワード"],
  ...["密码:", "密码：", "密码=", "密碼:", "密碼：", "密碼="],
];

/** Values that follow a secret's name, in any syntax. */
export function assignmentRules(): Rule[] {
  // Only a value in ASCII with a digit counts, since a sentence or a translation can follow the same mark.
  const afterOtherWord = new RegExp(
    `(?:${OTHER_WORDS.join("|")})(?:["']? ?[:：=])?(?<=[:：=]) ?["']?([!#-&(-~]{4,${JUDGED_CHARS}})`,
    "iy",
  );
  const isPassword = (value: string): boolean => /\d/.test(value) && isSecretValue("password", value);
  return [{ cues: NAME_CUES, find: findAssigned }, shape(OTHER_WORDS, afterOtherWord, isPassword)];
}

function findAssigned(text: string, at: number): Span | null {
  const name = nameAround(text, at);
  if (!name) return null;
  for (const [pattern, read] of LINKS) {
    const valueAt = endAt(pattern, text, name.end);
    if (valueAt !== null) return read(text, valueAt, name);
  }
  return null;
}

function nameAround(text: string, at: number): Name | null {
  const end = endAt(NAME_END, text, at);
  if (end === null) return null;
  const start = at - (matchAt(NAME_START, text, at)?.[1]?.length ?? 0);
  const written = text.slice(start, end);
  const grade = text[end] === "=" ? gradeOfAssigned(written) : gradeOf(written);
  return grade && { start, end, text: written, grade };
}

/** Words that say little before a colon, and more before `=`. */
function gradeOfAssigned(name: string): Grade | null {
  if (name === "key") return "possible";
  return name === "PASS" ? "secret" : gradeOfVariable(name);
}
