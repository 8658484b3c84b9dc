/**
 * How surely a name says that its value is a secret.
 * - `password`: whatever the value is (`DB_PASS`).
 * - `secret`: unless it is a small number or code (`client_secret`).
 * - `likely`: if it looks generated, since the word has other uses (`token`, `auth`).
 * - `possible`: if it looks random (`openai_key`).
 */
export type Grade = "password" | "secret" | "likely" | "possible";

/** Every name that has a grade holds one of these. */
export const NAME_CUES: readonly string[] = [
  ...["pass", "pwd", "_pw", "secret", "token", "key", "auth", "credential", "creds"],
  ...["_pat", "salt", "jwt", "bearer", "psk", "mnemonic"],
];

// The patterns below read a name in snake case.
const SECRET_WORD =
  /(?:pass(?:word|wd|phrase|code)s?|secrets?|token|credentials?|(?:api|access|secret|private|account|auth)keys?|(?<![a-z])(?:(?:db|ssh|store|key|require|root|smtp|admin|user)?pass|pwd|pw|keys?|auth|authorization|creds|pat|salt|jwt|bearer|psk|mnemonic))(?![a-z])(?!.*(?:password|secret|token|key)(?![a-z]))/;
// What follows the word can make the name one of a fact about a secret: `token_count`, `PASSWORD_FILE`.
const ABOUT_A_SECRET =
  /_(?:ids?|names?|files?|path|dir|ur[il]|endpoint|host|port|user(?:name)?|email|type|kind|mode|method|scheme|provider|len|length|size|count|limit|min|max|rate|ttl|timeout|days|expir[a-z]*|at|ref|arn|env|var|header|field|param|prefix|label|prompt|hint|text|message|error|regex|pattern|policy|enabled|required|stdin|command|cmd|helper|version|format|algorithm|hash|sha\d*|fingerprint|sock|domain|issuer|audience|authentication)(?![a-z])/;
const NOT_SECRET_KIND =
  /(?:^|_)(?:no|is|has|use|ask|show|with|min|max|num|public|pub|publishable|site|primary|foreign|sort|partition|cache|idempotency|object|row|page|next|continuation|cancellation|csrf_field|existing|host|recv|receive)_?$/;
const CREDENTIAL_KIND =
  /(?:^|_)(?:api|access|auth|secret|private|refresh|bearer|bot|signing|encryption|master|license|account|subscription|admin|github|gitlab|npm|slack|vault|oauth|security|openai|anthropic|stripe|sitrep_log)_?$/;
// In the environment, a key is a credential unless it names an entry, a file or a project.
const KEY_VARIABLE =
  /^[A-Z][A-Z\d_]*(?<!STORAGE|THEME|META|STATE|CONFIG|QUERY|ROUTING|LOCK|REDIS|S3|PROJECT|ISSUE|JIRA|TLS|SSL|SSH|GPG)_KEY$/;
const PASSWORD_OWNER = /(?:db|smtp|user|admin|root|sql|mail|ssh|sudo|become|vault|proxy|ftp|redis|mongo|ldap)_$/;

// Code uses the same few names again and again.
const grades = /* @__PURE__ */ new Map<string, Grade | null>();
const MOST_REMEMBERED = 1000;

/** The grade of a variable, key, header or flag, or `null` for an ordinary name. */
export function gradeOf(name: string): Grade | null {
  const known = grades.get(name);
  if (known !== undefined) return known;
  if (grades.size >= MOST_REMEMBERED) grades.clear();
  const grade = gradeAfresh(name);
  // A slice would keep its whole text in memory.
  grades.set([...name].join(""), grade);
  return grade;
}

/** As `gradeOf`, for a name that is being set: by a tight `=`, or as a key in a tool's input. */
export function gradeOfVariable(name: string): Grade | null {
  const grade = gradeOf(name);
  return grade === "possible" && KEY_VARIABLE.test(name) ? "secret" : grade;
}

function gradeAfresh(name: string): Grade | null {
  const snake = name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[. -]/g, "_")
    .toLowerCase();
  const match = SECRET_WORD.exec(snake);
  if (!match) return null;
  const before = snake.slice(0, match.index);
  const after = snake.slice(match.index + match[0].length);
  if (ABOUT_A_SECRET.test(after) || NOT_SECRET_KIND.test(before)) return null;
  const grade = gradeOfWord(match[0], before, isEnvironmentName(name));
  const isVariant = /^(?:_?\d*|_(?:prod|production|dev|test|staging|live|old|new|base|value|b64|base64))$/.test(after);
  if (isVariant || grade === null || grade === "possible") return grade;
  return isEnvironmentName(name) && grade === "password" ? "secret" : "possible";
}

function gradeOfWord(word: string, before: string, isEnvironment: boolean): Grade | null {
  const isFlag = before === "__";
  const isAlone = !/[a-z]/.test(before);
  if (isFlag && /^(?:pass|token|key)$/.test(word)) return word === "key" ? "possible" : "secret";
  // Alone, these are also a test's result and the working folder.
  if (word === "pass" || word === "pw")
    return !isAlone && (isEnvironment || PASSWORD_OWNER.test(before)) ? "password" : "likely";
  if (/pass|pwd/.test(word)) return word.endsWith("ds") ? "likely" : "password";
  if (word === "secret" || /.key$/.test(word)) return "secret";
  if (word === "token") return isEnvironment || CREDENTIAL_KIND.test(before) ? "secret" : "likely";
  if (word.startsWith("key")) {
    if (CREDENTIAL_KIND.test(before)) return word === "key" ? "secret" : "likely";
    return isAlone && !isEnvironment ? null : "possible";
  }
  if (word === "psk" || word === "mnemonic") return isEnvironment ? "secret" : "likely";
  return word === "pat" || word === "salt" || (word === "auth" && isAlone) ? "possible" : "likely";
}

/** Whether a name is written as environment variables are. */
export function isEnvironmentName(name: string): boolean {
  return !/[a-z]/.test(name);
}
