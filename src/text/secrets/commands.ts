import { isCommonWord } from "./code";
import { isPlaceholder, isSecretValue } from "./judge";
import type { Grade } from "./names";
import { commandArgument } from "./readers";
import { endAt, type Rule, type Span, shape } from "./rule";

const LONGEST_COMMAND = 1000;
// One command: quoted text and continued lines belong to it, and the next command does not.
const COMMAND = /^(?:'[^'\n]*'|"[^"\n]*"|\\\r?\n|[^\r\n|;&]|(?<=\S)[|;&](?=[^\s|&]))*/;
const PROGRAM_START = /(?:\b|(?<=\\[nt]))(?<!-name )\w/y;
const PGPASS_LINE =
  /(?<=[\w*]):(?:\d{4,5}|\*):[\w*-]{1,64}:[\w.@*-]{1,64}:([^\s"']{1,200})(?=[ \t]{0,8}(?:[\r\n>]|$)|["'])/y;
const PIPED_SECRET =
  /(?:echo (?:-n )?|printf (?:["']?%s(?:\\n)?["']? )?)["']?([^\s"']{1,512})(?=["']? ?\|[^|\n]{1,200}(?:-stdin|-token|sudo -S|secrets? (?:put|set|create|versions add))\b)/y;
const PIPED_LOGIN =
  /echo (?:-n )?["']?[\w.@-]{1,64}:(?!\/\/)([^\s"']{1,64})(?=["']? ?\| ?(?:(?:sudo )?chpasswd|base64(?! -[dD]| --decode)))/y;

/** Secrets that a command takes with no telling name before them. */
export function commandRules(): Rule[] {
  return [
    program(["mysql", "mariadb", "7z ", "7za ", "unrar "], /\s-p(?!\s|\d+:\d)/),
    // Strictly this is a database's name, but people do type their password there.
    program(["mysql", "mariadb"], /\s-p /, "possible"),
    program(["sshpass "], /^sshpass (?:-[^p\s]\S* )*-p ?/),
    program(["mongo"], /^mongo(?:sh|dump|restore|export|import|stat)? (?:.*?\s)??-p ?(?! |\d+:\d)/s),
    program(["redis-cli ", "valkey-cli "], /\s(?:-a|AUTH|auth) /),
    program(["docker login", "podman login", "registry login", "az login", "oc login", "twine upload"], /\s-p ?/),
    program(["cqlsh ", "cypher-shell ", "cf login", "unlock-keychain "], /\s-p ?/),
    program(["add-generic-password ", "add-internet-password "], /\s-w /),
    program(["mysqladmin ", "nmcli "], /\s(?:password|wifi-sec\.psk) /),
    program(["wpa_passphrase "], /^\w+ (?:"[^"]*"|'[^']*'|\S+) /),
    program(["xfreerdp"], /\s\/p:/),
    program(["mc alias set "], /^mc alias set \S+ http\S+ \S+ /),
    program(["user-secrets set "], /^user-secrets set [^\s-]\S* /),
    program(["sudo -S "], /^sudo -S .*?<<< ?/),
    program(["wandb login ", "cargo login "], /^\w+ login (?:--relogin )?/, "possible"),
    program(["doctl ", "nuget push "], /\s-[tk] /, "possible"),
    program(["pypi-token."], /^\S+ /),
    program(["vault login "], /^vault login (?![\w-]+=)/),
    program(["with-token "], /^with-token <<< ?/),
    program(["sqlcmd ", "bcp ", "ipmitool ", "zip ", "unzip ", "mosquitto_"], /\s-P ?/),
    program(["ldap"], /^ldap[a-z]+ (?:.*?\s)??-w ?/),
    program(["openssl "], /\s(?:-[kK] |-pass[a-z]{0,4} ["']?pass:)/),
    program(["ssh-keygen "], /\s-N /),
    program(["htpasswd "], /^htpasswd (?=(?:-\S+ )*-[a-zA-Z]*b)(?:-\S+ (?:\d+ )?)+(?:[^\s-]\S* ){1,2}(?=[^\s>|])/),
    program(["rabbitmqctl ", "net user "], /^(?:rabbitmqctl (?:add_user|change_password)|net user) \w\S* (?!\/)/),
    program(["ConvertTo-SecureString "], /^\S+ (?:-String )?(?=["'])/),
    program(["secret set ", "secrets set "], /\s(?:-b|--body|--value)[ =]/),
    program(["put-parameter "], /^(?=.*SecureString).*?\s--value[ =]/s),
    program(["secretsmanager "], /\s--secret-string[ =]/),
    program(["requirepass ", "masterauth "], /^\w+ /),
    program(["identified by", "identified with"], /^identified (?:with \S+ )?by (?:password )?(?=\\?["']|\w+;)/i),
    program(["curl "], /\s-b (?=["']?[\w.-]+=)/),
    login(["curl ", "wget "], /\s(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])(?=\S)/, ":"),
    login(["http -a ", "https -a "], /-a /, ":"),
    login(["smbclient ", "rpcclient "], /\s-U ?/, "%"),
    login(["lftp "], /\s-u /, ","),
    shape(["sqlplus "], /sqlplus (?:-\w{1,8} ){0,4}["']?\w{1,64}\/([^\s@"']{1,128})/y, isPassword),
    shape([".login("], /\.login\(["'][^"'\s]{1,64}["'], ?["']([^"'\n]{1,200})(?=["']\))/y, isPassword),
    shape(["_PIN="], /_PIN=["']?(\d{4,12})\b/y),
    // A line of .pgpass has nothing to tell it by but PostgreSQL's usual ports, or a wildcard for one.
    shape([":543", ":6432:", ":6543:", ":15432:", ":25060:", ":26257:", ":*:"], PGPASS_LINE, isPassword),
    { cues: ["from-literal"], find: secretLiteral },
    // .netrc, with an entry to a line or a field to a line
    shape(
      ["password "],
      /(?<=(?:login|machine) \S{1,64}\s{1,20})password (\S{1,200})(?=[\r\n"]| account |$)/y,
      isPassword,
    ),
    shape(["echo ", "printf "], PIPED_SECRET, isPassword),
    shape(["echo "], PIPED_LOGIN, isPassword),
  ];
}

/** A program whose password comes just after what `before` matches in its command. */
function program(cues: readonly string[], before: RegExp, grade: Grade = "password"): Rule {
  return {
    cues,
    find(text: string, at: number): Span | null {
      const ahead = text.slice(at, at + LONGEST_COMMAND);
      // Where the command ends is only worth asking once the flag is seen.
      const match = endAt(PROGRAM_START, text, at) === null ? null : before.exec(ahead);
      const valueAt = match ? match.index + match[0].length : 0;
      if (!match || valueAt > (COMMAND.exec(ahead)?.[0].length ?? 0)) return null;
      return commandArgument(text, at + valueAt, grade);
    },
  };
}

/** A program that takes `user:password`, or `key:` as some services ask. */
function login(cues: readonly string[], before: RegExp, separator: string): Rule {
  const pairRule = program(cues, before);
  return {
    cues,
    find(text: string, at: number): Span | null {
      const span = pairRule.find(text, at);
      if (!span) return null;
      const { start, end } = span;
      const pair = text.slice(start, end);
      const split = pair.indexOf(separator);
      if (split < 0) return null;
      if (split === pair.length - 1) return isSecretValue("likely", pair) ? { start, end: end - 1 } : null;
      return isSecretValue("password", pair.slice(split + 1)) ? { start: start + split + 1, end } : null;
    },
  };
}

/** Each value of `kubectl create secret`. */
function secretLiteral(text: string, at: number): Span | null {
  const valueAt = endAt(/from-literal[ =]["']?[\w.-]{1,64}=/y, text, at);
  const isSecret =
    valueAt !== null && /create secret (?:[^|;&\n]|\\\r?\n)*$/.test(text.slice(Math.max(0, at - LONGEST_COMMAND), at));
  return isSecret ? commandArgument(text, valueAt, "password") : null;
}

function isPassword(value: string): boolean {
  return !isPlaceholder(value) && !isCommonWord(value);
}
