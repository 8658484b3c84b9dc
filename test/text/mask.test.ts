import fc from "fast-check";
import { expect, it } from "vitest";
import { mask } from "../../src/text/mask";
import { preview } from "../../src/text/preview";
import { oneLine, printableJson } from "../../src/text/printable";
import { runs } from "../support/calls";

const BODY = "Q7zK".repeat(9);
const PEM = `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${`${BODY}\n`.repeat(200)}`;
const SECRETS = [
  ...[
    "sk-ant-api03-",
    "sk-proj-",
    "sk_live_",
    "ghp_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "npm_",
    "hf_",
    "AIza",
    "ya29.",
  ].map((prefix) => prefix + BODY),
  `AKIA${BODY.toUpperCase().slice(0, 16)}`,
  `eyJ${BODY}.${BODY}.${BODY}`,
  `postgres://app:p@ss${BODY}@db/x`,
  `redis://:${BODY}@db`,
  `Authorization: Basic ${BODY}`,
  `bearer ${BODY}`,
  `AWS_SECRET_ACCESS_KEY=${BODY}/+`,
  `{"api_key": "${BODY}"}`,
  `{\\"password\\":\\"${BODY}\\"}`,
  `--token=${BODY}`,
  `\x1b[31mghp_\x1b[0m${BODY}`,
  `${PEM}-----END RSA PRIVATE KEY-----`,
  PEM,
];

it.each(SECRETS.map((secret) => [secret.slice(0, 24), secret]))("masks %j wherever the cut falls", (_, secret) => {
  for (const chars of [12, 30, 60, 500]) expect(preview(`use ${secret} now`, chars, true)).not.toMatch(/Q7z/i);
});

it("masks a password that reads as a word when its name leaves no doubt", () => {
  expect(mask('DB_PASSWORD=swordfish, "password": "swordfish"')).toBe('DB_PASSWORD=[masked] "password": "[masked]"');
});

it.each([
  "commit 9e14df5c0a1b2c3d4e5f60718293a4b5c6d7e8f9 and sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
  "019fd93b-050c-7a80-b1c2-6d4e5f708192, 20260807T081220-b0ae2b and mux-fresh-call-0123456789abcdef01234567",
  "the risk-assessment-for-the-2027-budget, task-0123456789abcdefghijklmn and sk-learn-compatible-estimators",
  "The token: expired. Reset the password: follow the link. Bearer authentication is on.",
  "const token = readToken(file); API_KEY=$API_KEY; max_tokens: 100000; token: 123456",
  "https://example.com:8080/users/@me, git@example.com:team/app.git and ssh://git@example.com",
  "npm_config_registry_mirror_address and -----BEGIN CERTIFICATE-----",
])("leaves alone %j", (text) => {
  expect(mask(text)).toBe(text);
});

// Any of these would outlast the test's time limit many times over if a pattern were quadratic.
it.each([
  "sk-",
  "eyJ",
  "eyJ-",
  "://a:",
  "token=",
  "token=$",
  "Bearer ",
  "-----BEGIN ",
  "ghp_-",
  "SG.",
  " ",
  "\x1b]",
  "\x1b[0",
  "\x9d",
])("gets through 4 MB of %j", (unit) => {
  const text = unit.repeat(4e6 / unit.length);
  expect(oneLine(preview(`${text} end`, text.length * 2, true)).length).toBeLessThanOrEqual(text.length * 2);
});

it("gives the start of what masking the whole text would give", () => {
  const part = fc.oneof(
    fc.constantFrom(...SECRETS.filter((secret) => !secret.includes("\x1b"))),
    fc.nat(3000).map((length) => "x".repeat(length)),
  );
  const property = fc.property(fc.array(part, { minLength: 1 }), fc.integer({ min: 1, max: 400 }), (parts, chars) => {
    const text = parts.join(" ");
    expect(mask(text.trim()).startsWith(preview(text, chars, true).replace(/…$/, ""))).toBe(true);
  });
  fc.assert(property, runs(300));
}, 3_600_000);

it("removes whole escape sequences, controls and bidi overrides, and escapes them in JSON", () => {
  const evil = "a\x1b[31mb\x1b]0;title\x07c\r\n\x9b2Jd\u202ee\x00\x1b";
  expect(oneLine(evil)).toBe("abc de");
  expect(printableJson(evil)).toMatch(/^[ -~]+$/);
  expect(JSON.parse(printableJson(evil))).toBe(evil);
});
