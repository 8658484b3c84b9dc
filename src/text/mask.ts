const MASK = "[masked]";

// Each pattern starts at a literal and bounds whatever it must scan before it can fail, which keeps masking linear.
const TOKEN_SHAPES = [
  String.raw`sk-(?=[\w-]{0,80}[\dA-Z])[\w-]{20,}`,
  String.raw`[rs]k_(?:live|test)_\w{16,}`,
  String.raw`(?:gh[pousr]|github_pat|npm|hf|gsk|whsec|shpat|dop_v1)_(?=\w{0,80}[\dA-Z])\w{20,}`,
  String.raw`(?:glpat|xox[abeprs]|xapp|xai|pypi)-(?=[\w-]{0,80}[\dA-Z])[\w-]{16,}`,
  String.raw`(?:AKIA|ASIA)[0-9A-Z]{16}\b`,
  String.raw`(?:AIza|ya29\.|GOCSPX-)[\w-]{20,}`,
  String.raw`SG\.[\w-]{16,64}\.[\w-]+`,
  String.raw`eyJ[\w-]{8,512}\.[\w-]{8,}(?:\.[\w-]*)?`,
];

// A literal `\n` before a token is how it stands in a tool's JSON input.
const TOKEN = new RegExp(String.raw`(?<=^|[^A-Za-z0-9]|\\[nt])(?:${TOKEN_SHAPES.join("|")})`, "g");
const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z0-9 ]{0,60}-----|$)/g;
const URL_PASSWORD = /(:\/\/[^\s:/]{0,256}:)[^\s/]{1,1024}(?=@)/g;
const AUTHORIZATION =
  /\b(Bearer +(?=[\w.~+/=-]{0,80}\d)|Authorization\\?["']?: *\\?["']?(?:Bearer|Basic|Token) +)[\w.~+/=-]{12,}/gi;
const ASSIGNMENT =
  /((?:(?:api|access|secret|private|auth)[_-]?key|secret|token|passw(?:or)?d|passphrase)\\?["']?[ \t]{0,8}[=:][ \t]{0,8}\\?["']?)([^\s"'\\]{6,})/gi;
const ENV_NAME = /^[A-Z_-]+=/;
// `token = readToken()`, `$TOKEN`, `<your key>` and the like are code or placeholders.
const NOT_A_VALUE = /^[$<[{(]|^[A-Za-z_][\w.]{0,80}[([<]|^\d+[,;.]?$/;

/** Replaces keys, tokens, passwords and private keys with `[masked]`. Hashes and ids are left alone. */
export function mask(text: string): string {
  // Compiling a pattern costs more than reading a session, so each waits for a text that could match it.
  let masked = text.includes("-----") ? text.replace(PRIVATE_KEY, MASK) : text;
  if (masked.includes("://")) masked = masked.replace(URL_PASSWORD, `$1${MASK}`);
  if (/(?:^|\s)\S{20}/.test(masked)) masked = masked.replace(TOKEN, MASK);
  if (/bearer|authorization/i.test(masked)) masked = masked.replace(AUTHORIZATION, `$1${MASK}`);
  return /[=:]/.test(masked) ? masked.replace(ASSIGNMENT, maskAssignment) : masked;
}

// After a secret's name, a value counts when it is an environment variable's, is quoted, or does not read as a word.
function maskAssignment(whole: string, name: string, value: string): string {
  const isSecret = ENV_NAME.test(name) || /["']$/.test(name) || /\d/.test(value) || /^[A-Za-z+/=_-]{24,}$/.test(value);
  return isSecret && !NOT_A_VALUE.test(value) ? name + MASK : whole;
}
