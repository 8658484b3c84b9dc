import { describe, expect, it } from "vitest";
import { mask } from "../../src/text/mask";
import { ORDINARY, SECRETS, TOKENS, withMasks, withSecrets } from "./secrets";

describe.each(Object.entries(SECRETS))("%s", (_, cases) => {
  it.each(cases)("masks %j", (marked) => {
    expect(mask(withSecrets(marked))).toBe(withMasks(marked));
    expect(mask(withMasks(marked))).toBe(withMasks(marked));
  });
});

describe.each(Object.entries(ORDINARY))("ordinary %s", (_, cases) => {
  it.each(cases)("keeps %j", (text) => {
    expect(mask(text)).toBe(text);
  });
});

it.each([
  ["\x1b[31mDB_PASS\x1b[0m=\x1b[1msword\x1b[0mfish\x1b[0m ok", "\x1b[31mDB_PASS\x1b[0m=\x1b[1m[masked]\x1b[0m ok"],
  ["\x1b]8;;https://me:swordfish@h\x07link\x1b]8;;\x07", "\x1b]8;;https://me:[masked]@h\x07link\x1b]8;;\x07"],
  ["P\0W\0D\0=\0s\0w\0o\0r\0d\0\r\0\n\0", "P\0W\0D\0=\0[masked]\0\r\0\n\0"],
  ["DB_PASS\rWORD=sword\rfish\r\nok", "DB_PASS\rWORD=[masked]\r[masked]\r\nok"],
  [`key\x1b[1m${TOKENS[0]}`, "key\x1b[1m[masked]"],
  ["password: \x1b[36mstring\x1b[0m\r\n", "password: \x1b[36mstring\x1b[0m\r\n"],
])("sees through the escapes of %j, and keeps them", (text, masked) => {
  expect(mask(text)).toBe(masked);
});

it("finds a secret at every place around the scanner's chunks", () => {
  for (let length = 16370; length < 16400; length++) {
    const before = `${"한".repeat(length)} `;
    expect(mask(before + TOKENS[0])).toBe(`${before}[masked]`);
  }
});

it.each(["password=«X» a", 'password: "«X»" a', "«ghp_4fT9kQ2zX» a", "Cookie: «a=X»\n", "mysql -p«X» a"])(
  "masks all of a 10 MB value in %j",
  (marked) => {
    expect(mask(withSecrets(marked).replace("X", "k7".repeat(5e6)))).toBe(withMasks(marked));
  },
);

// Any of these would outlast the test's time limit many times over if a rule were quadratic.
it.each([
  ...["sk-", "eyJ", "eyJ-", "ghp_-", "SG.", "://a:", "://a:b@", "Bearer ", "Cookie: a=", "Authorization: Basic "],
  ...["token=", "token=$", "password=", 'password="', "password: |\n ", "password=a ", "key", "<password>", "pwd\\"],
  ...["--token ", "mysql ", "mysql -p", "curl -u ", "htpasswd -b ", "echo a|", "set a_key ", "from-literal=a="],
  ...["-----BEGIN ", `-----BEGIN ${"PRIVATE"} KEY-----`, " ", "\x1b]", "\x1b[0", "\x1b ", "\x9d", "\0"],
  ...["senha=", "a:5432:", "*:*:", "printf a|", "sudo -S ", " -o password=a,", "\r", "\u202e"],
])("gets through 500 kB of %j, line for line", (unit) => {
  const text = unit.repeat(5e5 / unit.length);
  expect(mask(text).split("\n")).toHaveLength(text.split("\n").length);
});
