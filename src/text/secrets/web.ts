import { isPlaceholder, looksGenerated, looksRandom } from "./judge";
import { type Rule, shape } from "./rule";

// A port and a path or query come before the `@` of `host:5173?email=a@b`. A password may itself hold `@`.
const URL_PASSWORD =
  /:\\?\/\\?\/[^\s:/?#"'[\]]{0,128}:(?!\d{1,5}[/?#,"'\\])([^\s@"]{0,1024}[^\s@"/](?:@(?:[^\s@/?"',]{1,128}|[^\s@/?"',.:]{1,32}\/[^\s@/?"',]{1,32})){0,4})(?=@(?!sha256:)[\w[$/{<%])/y;
const URL_TOKEN = /:\/\/([\w.~%+=-]{12,512})(?=(?::|:x-oauth-basic)?@)/y;
const AUTHORIZATION =
  /authorization[\\"'\]]{0,5} ?(?:=>|[:=,]) {0,8}[\\"'`]{0,4}(?:bearer|basic|token|bot|api-?key|key|negotiate|ntlm|oauth(?! \w+=)|ssws) {1,4}([\w.~+/=:|%-]{4}[\w.~+/=:|%-]*)/iy;
// All pairs of the header, since any may be a session's.
const COOKIES =
  /cookie[\\"'\]]{0,5}(?:: {0,8}| ?(?:=>?|,) ?(?=\\?["'`])| )[\\"'`]{0,4}(?=(?:[\w.-]{1,64}=; ){0,8}[\w.-]{1,64}="?[\w.+/-])([^\r\n"'`\\]*(?:(?<==)"[\w.+/=%-]{1,4096}"[^\r\n"'`\\]*){0,32})/iy;
const LONGEST_LOGIN = 1200;

/** Few URLs have a login, and the others are spared the patterns. */
function inLogin({ cues, find }: Rule): Rule {
  return { cues, find: (text, at) => (text.slice(at, at + LONGEST_LOGIN).includes("@") ? find(text, at) : null) };
}

function isFilledIn(value: string): boolean {
  return !isPlaceholder(value);
}

/** Secrets in URLs, connection strings and HTTP headers. A named parameter or header is an assignment like any other. */
export function webRules(): Rule[] {
  return [
    inLogin(shape(["://", ":\\/"], URL_PASSWORD, isFilledIn)),
    inLogin(shape(["://"], URL_TOKEN, looksRandom)),
    shape(["?sig=", "&sig=", "?code=", "&code="], /[?&]\w+=([\w%.~+/=-]{16,1024})/y, looksRandom),
    shape(["signature="], /(?<=[?&, ](?:x-\w{1,8}-)?)signature=([\w%+/=~-]{16,1024})/iy, looksRandom),
    shape(["slack.com/"], /slack\.com\/(?:services|workflows|triggers)\/([\w/]{20,200})/y),
    shape(["/webhooks/"], /\/webhooks\/\d{15,24}\/([\w-]{20,200})/y),
    shape(["@tcp("], /(?<=\w:([^\s:"']{1,64}))(?=@tcp\()/y, isFilledIn),
    shape(["oracle:thin:"], /oracle:thin:\w{1,64}\/([^\s@]{1,128})(?=@)/y, isFilledIn),
    shape(["authorization"], AUTHORIZATION),
    shape(["bearer "], /(?<![A-Za-z])bearer {1,4}(?=[\w.~+/=-]{0,64}\d)([\w.~+/=|-]{12,4096})/iy, looksGenerated),
    shape(["cookie"], COOKIES),
    shape(["cookie: "], /cookie: ([\w.%+/=-]{16,4096})/iy, looksRandom),
  ];
}
