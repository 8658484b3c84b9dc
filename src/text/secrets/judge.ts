import type { Grade } from "./names";
import { MASK } from "./rule";

/** A value is judged by its start, so that saying no takes a bounded time. */
export const JUDGED_CHARS = 200;

// `$NAME`, `${…}`, `$(…)`, `{{…}}`, `{name}`, `%s`, `%NAME%`, `<your key>`, `***` and `...`.
const TEMPLATE =
  /^(?:\\?\$(?:[{(]|[A-Z_][A-Z\d_]*(?![a-z\w!#%^*])|[a-z_]+(?:[A-Z][a-z]+)*(?:$|[:.[-])|\d$)|#?\{(?:\{|[\w.[\]'"()]*\}?$)|%(?:[sdvq](?:\W%s)?|\(\w+\)s|[A-Za-z_]+%)$|<[^>]*>$|<[a-z]+$|\[[A-Za-z _]+\]$|\.[*+]|[*xX•.…?#_-]+$)/;
const STAND_IN =
  /^(?:your[ _-].*(?:key|token|secret|password|here)$|(?:null|nil|none|undefined|true|false|yes|no|on|off|redacted|todo|n\/a)$)|\.\.\.$|…$/i;
// A path, a URL, a vault's reference or a version range.
const LOCATION =
  /^(?:(?:~|\.{1,2}|[A-Z]:)[\\/]|[a-z+]{2,12}:\/\/|arn:|[\^~>=]*\d+\.\d+\.[\dx]+(?![\w])|\/(?:[a-z]+$|[A-Za-z][\w.-]*\/))/;
// A small number, a colour, or the name of a variable.
const NUMBER_OR_CONSTANT = /^(?:-?[\d.]{1,5}|(?:0x|#)[\dA-Fa-f]{1,8}|_*[A-Z]+(?:_[A-Z]+)+_*)$/;
// Of the name itself, as in a form's label, an enum or a message: `password: "Enter your password"`.
const CAPTION =
  /^(?:Password|Secret|Token|API [Kk]ey):?$|^(?=[A-Z][A-Za-z]* ).*\b(?:[Pp]ass(?:word|phrase)|[Ss]ecret|[Tt]oken|[Kk]ey)\b|\b(?:is required|must be)\b/;

/** Whether a value only stands for a secret that is kept elsewhere, or has been taken out. */
export function isPlaceholder(value: string): boolean {
  const start = value.slice(0, JUDGED_CHARS);
  return start === "" || start === MASK || TEMPLATE.test(start) || STAND_IN.test(start);
}

/** Whether a literal value is a secret, under a name of this grade. */
export function isSecretValue(grade: Grade, whole: string): boolean {
  const value = whole.slice(0, JUDGED_CHARS).trim();
  if (isPlaceholder(value) || (LOCATION.test(value) && !(value.startsWith("/") && isBase64(value)))) return false;
  switch (grade) {
    case "password":
      return value.length > 1 && !CAPTION.test(value);
    case "secret":
      return value.length > 2 && !NUMBER_OR_CONSTANT.test(value) && !CAPTION.test(value);
    case "likely":
      return !NUMBER_OR_CONSTANT.test(value) && looksGenerated(value);
    case "possible":
      return !/\s/.test(value) && looksRandom(value);
  }
}

function isBase64(value: string): boolean {
  return /^[A-Za-z\d+/=]{20,}$/.test(value) && /[a-z]/.test(value) && /[A-Z].*[A-Z].*[A-Z].*[A-Z]/.test(value);
}

/** Whether a value is one word that mixes letters and digits, or is random. */
export function looksGenerated(value: string): boolean {
  const start = value.slice(0, JUDGED_CHARS);
  if (/\s/.test(start)) return false;
  return (start.length >= 7 && /[A-Za-z]\d|\d[A-Za-z]|[a-z][_-]\d{4}/.test(start)) || looksRandom(start);
}

/** Whether a value has a long stretch that no one would write as words, or is a UUID. */
export function looksRandom(value: string): boolean {
  const start = value.slice(0, JUDGED_CHARS);
  if (start.length < 12) return false;
  if (/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i.test(start)) return true;
  return (start.match(/[A-Za-z\d+]{10,}/g) ?? []).some((run) => {
    // Words, even in camel case, come in long pieces; random characters change their kind every second or third.
    const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
    const hasDigit = /\d/.test(run);
    if (run.length >= 24 && pieces.length <= (hasDigit ? 3 : 1)) return !/^(.)\1*$/.test(run);
    return run.length / pieces.length < (hasDigit ? 3.5 : 2.8) || (hasDigit && /^[\da-f]{16,}$/i.test(run));
  });
}
