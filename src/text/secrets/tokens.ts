import { looksRandom } from "./judge";
import { endAt, type Rule, type Span, shape } from "./rule";

// In JSON a token can follow a written-out `\n` or colour, and in a URL `%3D`.
const INSIDE_A_WORD = /(?<=[A-Za-z\d])(?<!\\[nrt]|%[\dA-F]{2}|\[[\d;]{1,12}m)/y;
const TOKEN_REST = /[\w-]*/y;
const DOTTED_REST = /[\w.+/=-]*[\w=]/y;

/** A token that its issuer marks with a prefix. `head` is enough to tell it by, and `rest` finds its end. */
function token(cues: readonly string[], head: RegExp, isReal?: (head: string) => boolean, rest = TOKEN_REST): Rule {
  return {
    cues,
    find(text: string, start: number): Span | null {
      const end = endAt(head, text, start);
      if (end === null || endAt(INSIDE_A_WORD, text, start) !== null) return null;
      if (isReal && !isReal(text.slice(start, end))) return null;
      return { start, end: endAt(rest, text, end) ?? end };
    },
  };
}

/** Prefixes that ordinary names have too (`npm_config_cache`, `sk-1234-fix-login`), so the rest must look random. */
const PREFIXES = `sk- sk_ rk_live_ rk_test_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt- glsa_ glc_
  npm_ pypi- rubygems_ hf_ gsk_ xai- pplx- r8_ nvapi- tvly- xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp- whsec_ shpat_
  shpss_ shpca_ dop_v1_ doo_v1_ dckr_pat_ lin_api_ ntn_ figd_ sbp_ sb_secret_ sntrys_ sntryu_ tskey- pscale_ pul-
  lsv2_ sq0atp- sq0csp- xkeysib- PMAK- GOCSPX- AGE-SECRET-KEY-`;

const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,40}PRIVATE KEY[A-Z ]{0,10}-----/y;
// Between two lines of a key there can be quotes, `\n`, line numbers, diff marks or the cipher's name.
const KEY_LINE = /(?:(?!-----)[\s\S]){0,100}?[A-Za-z\d+/=]{32}[A-Za-z\d+/=]*/y;
const LAST_KEY_LINES = /[\s\S]{0,100}?(?=-----END )|\s{1,40}[A-Za-z\d+/=]{1,31}\s{0,2}$/y;
const SHORT_KEY = /[\s\\]{1,40}[A-Za-z\d+/=]{8}[\s\\A-Za-z\d+/=]{0,400}(?=-----END |$)/y;

/** The body of a private key, whole or cut off. A header alone, as in code that parses keys, has none. */
function findKeyBody(text: string, at: number): Span | null {
  const start = endAt(KEY_HEADER, text, at);
  if (start === null) return null;
  let end = start;
  for (let next = endAt(KEY_LINE, text, end); next !== null; next = endAt(KEY_LINE, text, end)) end = next;
  end = endAt(end > start ? LAST_KEY_LINES : SHORT_KEY, text, end) ?? end;
  return end > start ? { start, end } : null;
}

/** Secrets that are known by their own shape, wherever they stand. */
export function tokenRules(): Rule[] {
  return [
    token(PREFIXES.split(/\s+/), /[\w-]{22,120}/y, looksRandom),
    token(["AKIA", "ASIA"], /A[KS]IA[A-Z\d]{16}\b/y),
    token(["AIza"], /AIza[\w-]{20}/y),
    token(["dapi"], /dapi[a-f\d]{32}/y),
    token(["ya29.", "hvs.", "dp.st.", "dp.pt.", "ATATT3", "1//0"], /[\w./-]{28,80}(?<=\w)/y, looksRandom, DOTTED_REST),
    token(["SG."], /SG\.[\w-]{16,64}\.[\w-]{16}/y),
    token(["eyJ"], /eyJ[\w-]{8,1024}\.[\w-]{8}/y, undefined, /[\w.-]*[\w-]/y),
    shape([":AA"], /(?<=\d{8}):(AA[\w-]{33})(?![\w-])/y),
    { cues: ["-----BEGIN "], find: findKeyBody },
  ];
}
