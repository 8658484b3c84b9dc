import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { foldCase, indexBeforeFolding, irregularLetters } from "../../src/search/letter-case";
import { needlesFor } from "../../src/search/sieve";

const SEED = Number(process.env.SEED ?? 14);
const LETTERS = [...'aAbfFiIkKsStTuU06 \n"\\/<_.éÉßẞİıſ\u212aσςΣﬁﬃﬆрР환𐐀𐐨🎉\u0307'];
const text = (maxLength: number) => fc.string({ unit: fc.constantFrom(...LETTERS), maxLength, size: "max" });

const passes = (phrase: string, bytes: Uint8Array): boolean =>
  needlesFor(phrase).every((needle) => needle.occursIn(bytes));

/** A JSON string in which `choices` says how each character is written. */
function encode(value: string, choices: readonly number[]): string {
  const written = [...value].map((character, index) => {
    const choice = choices[index % choices.length];
    const units = character.split("").map((unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"));
    if (choice === 0) return units.map((hex) => `\\u${hex}`).join("");
    if (choice === 1) return units.map((hex) => `\\u${hex.toUpperCase()}`).join("");
    return choice === 2 && character === "/" ? "\\/" : JSON.stringify(character).slice(1, -1);
  });
  return `"${written.join("")}"`;
}

describe("the sieve", () => {
  it("passes all bytes in which decoding and comparing finds the phrase", () => {
    const recase = fc.constantFrom(
      String,
      (each: string) => each.toUpperCase(),
      (each: string) => each.toLowerCase(),
    );
    const choices = fc.array(fc.nat(5), { minLength: 1 });
    fc.assert(
      fc.property(
        text(90),
        text(14),
        text(90),
        recase,
        choices,
        fc.nat(2),
        (before, middle, after, change, how, depth) => {
          let json = encode(before + middle + after, how);
          for (let level = 0; level < depth; level++) json = JSON.stringify(json);
          let decoded = json;
          for (let level = 0; level <= depth; level++) decoded = JSON.parse(decoded);
          // Without its first and last letter, a phrase can start and end inside a ß.
          for (const phrase of [change(middle), foldCase(middle).slice(1, -1)]) {
            if (foldCase(decoded).includes(foldCase(phrase))) expect(passes(phrase, Buffer.from(json))).toBe(true);
          }
        },
      ),
      { seed: SEED, numRuns: 600 },
    );
  });

  it("finds a word at every place, and in no bytes that lack it", () => {
    for (const word of ["q", "qz", "qzx", "quiz", "zebra", "walrus", "pagination"]) {
      const [needle] = needlesFor(word);
      const filler = `${word.slice(1)} `.repeat(120).slice(0, 120);
      expect(needle?.occursIn(Buffer.from(filler))).toBe(false);
      for (let at = 0; at <= filler.length; at++) {
        expect(needle?.occursIn(Buffer.from(filler.slice(0, at) + word + filler.slice(at)))).toBe(true);
      }
    }
  });

  it.each([
    ["/review the cache", "<command-name>review</command-name><command-args>the cache</command-args>"],
    ["/skill:deploy now", '<skill name=\\"deploy\\">body</skill>\\n\\nnow'],
    ["first second", '[{"text":"first"},{"text":"second"}]'],
    ["password=[masked]", "password=Zq7vK2mXp9Lw"],
  ])("passes %s, which a decoder puts together", (phrase, bytes) => {
    expect(passes(phrase, Buffer.from(bytes))).toBe(true);
  });

  it("takes a phrase as text, not as a pattern", () => {
    expect([passes("a.c+", Buffer.from("abcc")), passes("a.c+", Buffer.from("A.C+"))]).toEqual([false, true]);
  });
});

describe("letter case", () => {
  it.each([
    ["ÉCOLE", "école"],
    ["STRASSE", "straße"],
    ["STRAẞE", "straße"],
    ["İstanbul", "istanbul"],
    ["İstanbul", "İstanbul".toLowerCase()],
    ["ILIK", "ılık"],
    ["\u212aelvin", "kelvin"],
    ["ΟΔΟΣ", "οδοσ"],
    ["οδος", "οδοσ"],
  ])("does not tell %s from %s", (one, other) => {
    expect(foldCase(one)).toBe(foldCase(other));
  });

  it("lists every irregular letter of Unicode", () => {
    const listed = new Set(irregularLetters());
    const missing: string[] = [];
    for (let point = 0; point < 0x20000; point++) {
      const letter = String.fromCodePoint(point);
      const folded = foldCase(letter);
      const isRegular = [...folded].length === 1 && [folded, folded.toLowerCase()].includes(letter);
      if (!isRegular && !listed.has(letter)) missing.push(point.toString(16));
    }
    expect(missing).toEqual([]);
  });

  it("finds a place again after letters whose length changes", () => {
    fc.assert(
      fc.property(text(60), text(20), (before, after) => {
        expect(indexBeforeFolding(`${before}x${after}`, foldCase(before).length)).toBe(before.length);
      }),
      { seed: SEED, numRuns: 1000 },
    );
  });
});
