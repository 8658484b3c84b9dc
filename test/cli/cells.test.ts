import fc from "fast-check";
import { expect, it } from "vitest";
import { fit, size } from "../../src/cli/report/cells";
import { runs } from "../support/calls";

const GRAPHEMES = [
  ..."a ~é©ßΩж—…、あ・漢한",
  "e\u0301",
  "한".normalize("NFD"),
  "か\u3099",
  "กำ",
  "कि",
  "👩‍💻",
  "🇰🇷",
  "1️⃣",
];

it("fits as many whole graphemes as there is room for", () => {
  const texts = fc.array(fc.constantFrom(...GRAPHEMES), { maxLength: 8 });
  const property = fc.property(texts, fc.integer({ min: -1, max: 12 }), (graphemes, cells) => {
    let used = 0;
    const fitting = graphemes.filter((each) => {
      used += size(each);
      return used <= cells;
    });
    expect(fit(graphemes.join(""), cells)).toBe(fitting.join(""));
  });
  fc.assert(property, runs(2000));
});
