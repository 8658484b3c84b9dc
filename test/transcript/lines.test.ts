import fc from "fast-check";
import { expect, it } from "vitest";
import { MemorySystem } from "../../src/testing";
import { type Cursor, type Line, LineReader, linesOf } from "../../src/transcript/lines";
import { runs } from "../support/calls";

const piece = fc.constantFrom("\n", "\n", "\r\n", "a", "mark", "한", "\u2028", "\0", "x".repeat(40));
const file = fc.tuple(fc.array(piece, { maxLength: 60, size: "max" }), fc.nat()).map(([pieces, cut]) => {
  const bytes = Buffer.from(pieces.join(""));
  return bytes.subarray(0, bytes.length - (cut % Math.min(8, bytes.length + 1)));
});
const blocks = fc.tuple(fc.integer({ min: 1, max: 32 }), fc.nat(64));
const mark = fc.option(fc.constantFrom("mark", "a"), { nil: undefined });

function readerOf(bytes: Buffer, [first, more]: [number, number]): LineReader {
  const system = new MemorySystem();
  return new LineReader(system.open(system.addFile("file", bytes), "follow"), [], first, first + more);
}

function plainSplit(bytes: Buffer, wanted = ""): [number, string][] {
  const lines = [...bytes.toString("latin1").matchAll(/[^\n]*\n|[^\n]+/g)];
  return lines.filter(([text]) => text.includes(wanted)).map((line) => [line.index, line[0]]);
}

const copy = ({ bytes, start, end, offset }: Line): [number, string] => [offset, bytes.toString("latin1", start, end)];

it("reads backwards what a whole-file split gives, for any content, block size, cut and floor", () => {
  const property = fc.property(
    file,
    blocks,
    mark,
    fc.integer({ min: -100, max: 100 }),
    (bytes, sizes, wanted, floor) => {
      const cursor: Cursor = { floor };
      const lines = Array.from(readerOf(bytes, sizes).backward(cursor, wanted), copy);
      expect(lines.reverse()).toEqual(plainSplit(bytes, wanted).filter(([offset]) => offset >= floor));
      if (!wanted) expect(cursor.ended).toBe(floor > 0 && bytes.length > 0 ? "floor" : "start");
    },
  );
  fc.assert(property, runs(2000));
}, 3_600_000);

it("reads forwards what a whole-file split gives", () => {
  const property = fc.property(file, blocks, mark, (bytes, sizes, wanted) => {
    const lines: [number, string][] = [];
    for (const block of readerOf(bytes, sizes).forward(0)) {
      if (block) lines.push(...Array.from(linesOf(block, wanted ? [wanted, "never"] : undefined), copy));
    }
    expect(lines).toEqual(plainSplit(bytes, wanted));
  });
  fc.assert(property, runs(2000));
}, 3_600_000);
