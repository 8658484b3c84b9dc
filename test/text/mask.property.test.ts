import fc from "fast-check";
import { expect, it } from "vitest";
import { cleanJson } from "../../src/text/json";
import { mask } from "../../src/text/mask";
import { preview, wholeText } from "../../src/text/preview";
import { printable } from "../../src/text/printable";
import { runs } from "../support/calls";
import { ORDINARY, SECRETS, TOKENS, withMasks, withSecrets } from "./secrets";

const LONG_RUN = 3_600_000;
// A key that is cut off takes in the lines after it.
const CASES = [...Object.values(SECRETS), ...Object.values(ORDINARY)].flat().filter((text) => !text.includes("BEGIN"));
const PIECES = [
  ...CASES.flatMap((text) => withSecrets(text).split(/\b/)),
  ...["\n", "\r\n", "\\", "[masked]", "\x1b[1m", "\x1b]", "\x07", "\0", "\ud83d", "😀", "한"],
];

const marked = fc.array(fc.constantFrom(...CASES), { minLength: 1 }).map((cases) => cases.join("\n\n"));
/** Parts of real cases, cut and joined anyhow. */
const jumble = fc
  .array(
    fc.oneof(
      fc.constantFrom(...PIECES),
      fc
        .tuple(fc.constantFrom(...CASES), fc.nat(12), fc.nat(80))
        .map(([text, start, length]) => withSecrets(text).slice(start, start + length)),
    ),
    { maxLength: 12 },
  )
  .map((pieces) => pieces.join(""));

function holds<Values extends [unknown, ...unknown[]]>(title: string, property: fc.IProperty<Values>): void {
  it(title, () => fc.assert(property, runs(1000)), LONG_RUN);
}

holds(
  "masks a case the same among other cases",
  fc.property(marked, (text) => {
    expect(mask(withSecrets(text))).toBe(withMasks(text));
  }),
);

holds(
  "changes nothing the second time, and keeps every line break",
  fc.property(jumble, (text) => {
    const masked = mask(text);
    expect(mask(masked)).toBe(masked);
    expect(masked.match(/\n/g)).toEqual(text.match(/\n/g));
  }),
);

holds(
  "masks any password of letters and digits, in any of these places",
  fc.property(
    fc.stringMatching(/^[A-Za-z]{3,9}[0-9]{1,4}[A-Za-z]{3,30}$/),
    fc.constantFrom(
      "DB_PASS=X run",
      '{"password":"X"}',
      "password: X\n",
      "a --password X -v",
      "a://me:X@h",
      "curl -u me:X h",
    ),
    (password, place) => {
      expect(mask(place.replace("X", password))).toBe(place.replace("X", "[masked]"));
    },
  ),
);

holds(
  "is not misled by an escape, a control or a bidi character anywhere",
  fc.property(
    fc.constantFrom(...TOKENS, "DB_PASSWORD=swordfish", "postgres://me:swordfish@db"),
    fc.nat(),
    fc.constantFrom(
      "\x1b[0m",
      "\x1b[38;5;1m",
      "\x9b1m",
      "\x1b]0;title\x07",
      "\x1b(B",
      ..."\0\x01\b\v\x7f\x85\u200e\u202e\u2066",
    ),
    (text, place, sequence) => {
      const at = place % (text.length + 1);
      expect(printable(mask(text.slice(0, at) + sequence + text.slice(at)))).toBe(mask(text));
    },
  ),
);

holds(
  "previews the start of what masking the whole text gives",
  fc.property(marked, fc.nat(2000), fc.integer({ min: 1, max: 2400 }), (cases, padding, chars) => {
    const text = `${"x".repeat(padding)}\n\n${withSecrets(cases)}`;
    const shown = preview(text, chars, true);
    expect(mask(printable(text)).trim().startsWith(shown.replace(/…$/, ""))).toBe(true);
    expect(shown.length).toBeLessThanOrEqual(chars);
  }),
);

holds(
  "gives only well-formed text",
  fc.property(jumble, fc.nat(40), fc.boolean(), (text, chars, masksSecrets) => {
    const texts = [wholeText(text, masksSecrets), preview(text, chars, masksSecrets)];
    expect(texts.join(" ")).not.toMatch(/\p{Surrogate}/u);
  }),
);

holds(
  "copies JSON unchanged when it does not mask",
  fc.property(fc.json(), (json) => {
    expect(JSON.stringify(cleanJson(JSON.parse(json), false))).toBe(json);
  }),
);
