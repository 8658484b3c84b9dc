import { expect, it } from "vitest";
import { certifyStore } from "../../src/index";
import { buildGardenId, buildRecord, MemorySystem, type RecordFields } from "../../src/testing";
import { value } from "../support/calls";

it("builds garden ids that sort as their serials do", () => {
  expect([0, 171, 16_777_215].map((serial) => buildGardenId(serial))).toEqual([
    "20270101T000000-000000",
    "20270101T000000-0000ab",
    "20270101T000000-ffffff",
  ]);
  expect(buildGardenId(1, "2026-08-07T08:18:50.000Z")).toBe("20260807T081850-000001");
});

it.each<[Partial<RecordFields>, boolean]>([
  [{ chapters: ["first", "second"] }, true],
  [{ renewing: { to: "next" } }, true],
  [{ chapters: ["first"], renewing: { outline: "my own" } }, true],
  [{ chapters: ["first"], outline: undefined }, false],
  [{ chapters: ["now"] }, false],
  [{ renewing: { outlineSha: "wrong" } }, false],
])("builds a record with %j that is valid: %s", async (fields, isValid) => {
  const system = new MemorySystem();
  const { path, text } = buildRecord({ gardenId: buildGardenId(1), nativeSessionId: "now", ...fields });
  system.addFile(path, text);
  expect((await value(certifyStore({ system }))).citizens).toHaveLength(Number(isValid));
});
