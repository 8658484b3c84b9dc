import { looksRandom } from "./judge";

// A call, an index, a generic, a member, or an operator first.
const EXPRESSION =
  /^(?:[[{(<>|&*!=/:?-]|[@$]?[A-Za-z_][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_#$][\w$]*)*(?:[([]|<[A-Za-z]|!\(|\?\.)|[A-Za-z_$][\w$]*(?:(?:!?\.|::|->)[A-Za-z_#$][\w$]*)+[!?]?$)/;
const IDENTIFIER = /^[A-Za-z_$][\w$]*[?!]?$/;
const TYPE =
  /^(?:(?:[uif]|u?int|float|bytes|sha|ed|aes|utf|base)\d{1,5}|(?:Uint8|Utf8|Base64|[A-Z][a-z]*)*(?:Str|String|Text|Bytes?|Buffer|Array|Hash|Type|Field|Schema)\d*|(?:[A-Z][a-z]*)*(?:Token|PrivateKey))\??$/;
const COMMON_WORDS = `a an the this that it its is are was be been to for from with without in into of on or and not if
  as at by can will must should may when which you your we see use used only also instead via flag option argument
  string str text number int integer bool boolean bytes any unknown never void object varchar char function new await
  async yield typeof value hash key token input data args options config result required optional missing invalid incorrect wrong
  expired empty unset set hidden ok failed changed updated reset enter here`;

let commonWords: ReadonlySet<string> | undefined;

/** Whether a word is likelier a type, a keyword or a part of a sentence than someone's password. */
export function isCommonWord(word: string): boolean {
  commonWords ??= new Set(COMMON_WORDS.split(/\s+/));
  return commonWords.has(word.toLowerCase().replace(/[.?!:]$/, "")) || (word.length < 40 && TYPE.test(word));
}

/** Whether a value without quotes is an expression, such as `readToken()` or `process.env.KEY`. */
export function isExpression(value: string): boolean {
  if (!EXPRESSION.test(value)) return false;
  // `!Xy7abc` and `my.dog.rex1`, but not `form.password2`
  if (/^[!*&-](?=\w{6})[A-Za-z]*\d\w*$|^(?:[A-Za-z]+\.)+(?!pass|pwd|token|secret|key|arg)[a-z]+\d+$/.test(value))
    return false;
  // A generated password can start with, or hold, any mark; a dotted token has a random part.
  const [head = ""] = value.replace(/^\W/, "").split(/[([<{"']/);
  return !looksRandom(head);
}

/** Whether a value without quotes could be a variable's name. */
export function isIdentifier(value: string): boolean {
  return IDENTIFIER.test(value) && !looksRandom(value);
}
