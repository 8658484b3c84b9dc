import { expect, it } from "vitest";
import { cleanJson } from "../../src/text/json";
import { TOKENS, withMasks, withSecrets } from "./secrets";

it.each<unknown>([
  { user: "admin", password: "«correct horse»", nested: { apiKey: "«abcdef»", "client-secret": ["«one two»"] } },
  { command: "DB_PASS=«swordfish» run", note: `see «${TOKENS[0]}»`, [`«${TOKENS[1]}»`]: 1 },
  {
    env: [
      { name: "DB_PASSWORD", value: "«swordfish»" },
      { value: "«swordfish»", key: "secret" },
    ],
  },
  { password: { type: "string", value: "«swordfish»" } },
  { headers: { Authorization: "Bearer «swordfish»", cookie: "«sid=abc»" }, pairs: [["X-Api-Key", "«swordfish»"]] },
  { cookies: [{ name: "sid", value: "«7c1e90ab44d25f83e6b0»" }] },
  { password: "«one»\n«two»" },
  ["mysql", "--password", "«two words»", "db"],
  ["mysql", "-u", "root", "-p«swordfish»"],
  ["curl", "-u", "me:«swordfish»", "h"],
  ["bash", "-c", "tool --token «swordfish» && echo password: the end"],
  { max_tokens: 4096, token: "identifier", key: "Enter", password: "$DB_PASSWORD", secret: true, pwd: "/home/dev" },
  { required: ["password", "email"], names: ["API_KEY", "DB_HOST"], name: "PORT", value: "8080" },
])("masks exactly the marked parts of %j", (marked) => {
  const json = JSON.stringify(marked);
  expect(cleanJson(JSON.parse(withSecrets(json)), true)).toEqual(JSON.parse(withMasks(json)));
  expect(cleanJson(JSON.parse(withSecrets(json)), false)).toEqual(JSON.parse(withSecrets(json)));
});

it("masks a number under a password's name", () => {
  expect(cleanJson({ password: 83920174, port: 5432 }, true)).toEqual({ password: "[masked]", port: 5432 });
});

it("gives plain JSON for what JSON cannot hold", () => {
  expect(cleanJson(undefined, true)).toBeNull();
  expect(cleanJson({ a: undefined, b: [undefined, Number.NaN, () => 1] }, true)).toStrictEqual({
    b: [null, null, null],
  });
});

it("makes keys and strings well-formed, and loses no key by it", () => {
  expect(cleanJson({ "\ud83d": "a\ude00", "\ud83e": 2 }, false)).toEqual({ "\ufffd": "a\ufffd", "\ufffd 1": 2 });
});

it("keeps __proto__ as a key", () => {
  const cleaned = cleanJson(JSON.parse('{"__proto__":{"isAdmin":true}}'), true);
  expect(Object.getPrototypeOf(cleaned)).toBe(Object.prototype);
  expect(JSON.stringify(cleaned)).toBe('{"__proto__":{"isAdmin":true}}');
});

it("replaces what is more than 100 levels deep", () => {
  const nested = (depth: number, core: string): string => "[".repeat(depth) + core + "]".repeat(depth);
  expect(JSON.stringify(cleanJson(JSON.parse(nested(1e5, "1")), true))).toBe(nested(100, '"[nested too deeply]"'));
  expect(JSON.stringify(cleanJson(JSON.parse(nested(100, "1")), true))).toBe(nested(100, "1"));
});

it("masks by a key or a flag as it will be printed, and by a variable's name", () => {
  const input = { "pass\u202eword": "swordfish", argv: ["--to\x01ken", "swordfish"], env: { ACME_KEY: "plainword" } };
  expect(JSON.stringify(cleanJson(input, true))).not.toMatch(/swordfish|plainword/);
});
