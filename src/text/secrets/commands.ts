import { isCommonWord } from "./code";
import { isPlaceholder, isSecretValue } from "./judge";
import { type Grade, gradeOf } from "./names";
import { endAt, matchAt, type Rule, type Span, shape } from "./rule";
import { secretValueAt, type Value } from "./value";

const LONG_FLAG_CUES = [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => `--${letter}`);
// The value follows a space or a continued line, or is the next string of a list.
const FLAG = /(?<![\w-])--?([a-z][\w-]{1,48})(?: (?:\\\r?\n[ \t]{0,40})?|\\?["'], ?(?=\\?["']))(?![\s<>|&[(])/iy;
// The rest of one command: continued lines belong to it, and the next command does not.
const ARGUMENTS = /(?:[^\r\n|;&]|(?<=\\\r?)[\r\n]|(?<=\S)[|;&](?=[^\s|&])){1,400}/y;
const INSIDE_A_NAME = /(?<=[A-Za-z\d])(?<!\\[nt])/y;

/** Programs that take a password with no telling name before it, and what comes just before the password. */
const PROGRAMS: readonly (readonly [cues: readonly string[], before: RegExp])[] = [
  [["mysql", "mariadb", "7z ", "7za ", "unrar "], /\s-p(?!\s|\d+:\d)/],
  [["sshpass "], /^sshpass (?:-[^p\s]\S* )*-p ?/],
  [["mongo"], /^mongo(?:sh|dump|restore|export|import|stat)? (?:.*?\s)?-p (?!\d+:\d)/s],
  [["redis-cli ", "valkey-cli "], /\s(?:-a|--pass|AUTH|auth) /],
  [["login "], /\s-p /],
  [["login "], /^login \S+\s+password /],
  [["vault login "], /^vault login (?![\w-]+=)/],
  [["curl "], /\s-b (?=["']?[\w.-]+=)/],
  [["machine "], /^machine \S+ password /],
  [["curl ", "wget "], /\s(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])(?=\S)/],
  [["http ", "https "], /^https? (?:.*\s)?(?:-a|--auth)[ =]/],
  [["sqlcmd ", "bcp ", "ipmitool ", "zip ", "unzip ", "mosquitto_"], /\s-P ?/],
  [["ldap"], /^ldap[a-z]+ (?:.*\s)?-w ?/],
  [["openssl "], /\s(?:-k |-K |-pass[a-z]{0,4} ["']?pass:)/],
  [["ssh-keygen "], /\s-N /],
  [
    ["htpasswd "],
    /^htpasswd (?=(?:-\S+ )*-[a-zA-Z]*b)(?:(?=(?:-\S+ )*-[a-zA-Z]*n)|(?=-))(?:-\S+ (?:\d+ )?)+(?:[^\s-]\S* ){1,2}(?=[^\s>|])/,
  ],
  [["secret set ", "secrets set "], /\s(?:-b|--body|--value)[ =]/],
  [["put-parameter "], /^(?=.*SecureString).*\s--value[ =]/s],
  [["secretsmanager "], /\s--secret-string[ =]/],
  [["create secret "], /\s--from-literal[ =]["']?[\w.-]+=/],
  [["requirepass ", "masterauth "], /^\w+ /],
  [["identified "], /^identified (?:with \S+ )?by (?:password )?(?=\\?["'])/i],
];

/** Secrets among a command's arguments. */
export function commandRules(): Rule[] {
  return [
    { cues: [...LONG_FLAG_CUES, "-pass", "-storepass", "-keypass", "-token", "-secret", "-api"], find: afterFlag },
    { cues: ["env ", "set ", "setx ", "setenv "], find: afterSetter },
    ...PROGRAMS.map(([cues, before]): Rule => ({ cues, find: (text, at) => afterProgram(text, at, before) })),
    // .netrc, an entry to a line
    shape(["password "], /(?<=login \S{1,64}\s{1,20})password (\S{1,200})(?=[\r\n]|$)/y, isPassword),
    shape(
      ["echo "],
      /echo (?:-n )?["']?([^\s"']{1,512})(?=["']? ?\|[^|\n]{1,200}(?:-stdin|--with-token|sudo -S)\b)/y,
      isPassword,
    ),
    shape(["echo "], /echo ["']?[\w-]{1,32}:([^\s"']{1,64})(?=["']? ?\| ?(?:sudo )?chpasswd)/y, isPassword),
  ];
}

function isPassword(value: string): boolean {
  return !isPlaceholder(value) && !isCommonWord(value);
}

function afterFlag(text: string, at: number): Span | null {
  const [flag, name = ""] = matchAt(FLAG, text, at) ?? [];
  const grade = flag ? gradeOfFlag(name) : null;
  return flag && grade ? secretValueAt(text, at + flag.length, (value) => isArgument(grade, value)) : null;
}

/** A flag is less often about something else than a variable of the same name. */
function gradeOfFlag(name: string): Grade | null {
  if (name === "key") return "possible";
  if (name === "pass") return "password";
  return name === "token" ? "secret" : gradeOf(name);
}

/** `ENV NAME x`, `aws configure set NAME x` */
function afterSetter(text: string, at: number): Span | null {
  const [setter, name = ""] =
    matchAt(/(?<![A-Za-z])\w+ (?:-\w+ )?([\w/:.]{0,64}_[\w.]{1,48}) (?![=:])/y, text, at) ?? [];
  const grade = setter ? gradeOf(name) : null;
  if (!setter || !grade) return null;
  const endsCommand = (value: Value): boolean => endAt(/["']?(?:$|[\r\n;"]| [&|>-]|\\n)/y, text, value.end) !== null;
  return secretValueAt(text, at + setter.length, (value) => isArgument(grade, value) && endsCommand(value));
}

function afterProgram(text: string, at: number, before: RegExp): Span | null {
  if (endAt(INSIDE_A_NAME, text, at) !== null) return null;
  const [command = ""] = matchAt(ARGUMENTS, text, at) ?? [];
  const match = before.exec(command);
  if (!match) return null;
  const span = secretValueAt(text, at + match.index + match[0].length, (value) => isArgument("password", value));
  return span && /^(?:curl|wget|http)/.test(command) && !match[0].includes("-b ") ? withoutUser(text, span) : span;
}

/** Of `user:password`, the password; of `key:`, as some services ask, the key. */
function withoutUser(text: string, { start, end }: Span): Span | null {
  const pair = text.slice(start, end);
  const colon = pair.indexOf(":");
  if (colon < 0) return null;
  if (colon === pair.length - 1) return isSecretValue("likely", pair) ? { start, end: end - 1 } : null;
  return isSecretValue("password", pair.slice(colon + 1)) ? { start: start + colon + 1, end } : null;
}

/** Help and prose have flags too: `--token TOKEN`, `pass --token to the command`. */
function isArgument(grade: Grade, { text, isQuoted }: Value): boolean {
  if (/^--?[A-Za-z][a-z-]*(?:=|$)|^(?:id|env|file|pass)[=:]/.test(text)) return false;
  if (!isQuoted && (isCommonWord(text) || /^[A-Z_]+$/.test(text))) return false;
  return isSecretValue(grade, text);
}
