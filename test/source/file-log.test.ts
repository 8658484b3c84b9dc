import fc from "fast-check";
import { expect, it } from "vitest";
import { FileLog } from "../../src/source/file-log";
import { MALFORMED, parseEntry } from "../../src/source/json";
import { type Batch, holding } from "../../src/source/log";
import { continuing, inMemory } from "../../src/source/virtual-file";
import type { OpenFile } from "../../src/system/system";
import { runs } from "../support/calls";

const piece = fc.constantFrom("\n", "\n", "\r\n", "1", "mark", "한", "\u2028", "\0", '{"a":1}', "7".repeat(40));
const file = fc.tuple(fc.array(piece, { maxLength: 60, size: "max" }), fc.nat()).map(([pieces, cut]) => {
  const bytes = Buffer.from(pieces.join(""));
  return bytes.subarray(0, bytes.length - (cut % Math.min(8, bytes.length + 1)));
});
const blocks = fc.tuple(fc.integer({ min: 3, max: 32 }), fc.nat(64));
const mark = fc.option(fc.constantFrom("mark", "a"), { nil: undefined });

function opened(bytes: Buffer): OpenFile {
  return inMemory(bytes, { kind: "file", size: 0, modifiedMs: 0, device: 1, inode: 1 });
}

/** Without blank lines, or a last line that is still being written. */
function plainSplit(bytes: Buffer): [number, string][] {
  const isWritten = (text: string) =>
    text.endsWith("\n") || parseEntry(Buffer.from(text, "latin1").toString().trim()) !== MALFORMED;
  const lines = [...bytes.toString("latin1").matchAll(/[^\n]*\n|[^\n]+/g)].filter(([text]) => !/^\r?\n$/.test(text));
  return lines.filter(([text]) => isWritten(text)).map((line) => [line.index, line[0].slice(0, 512)]);
}

// The heads are asked for after their blocks are gone.
function linesOf(batches: Iterable<Batch>): [number, string][] {
  return [...batches].flatMap(({ lines }) => lines).map(({ start, head }) => [start, head]);
}

it("reads either way what a whole-file split gives, for any content, block size and cut", () => {
  const property = fc.property(file, blocks, mark, (bytes, [first, more], marked) => {
    const wanted = marked ?? "";
    const log = new FileLog(opened(bytes), [], first, first + more);
    const marker = wanted ? holding(wanted, "never") : undefined;
    const isWanted = ([, text]: [number, string]) => text.includes(wanted);
    const expected = plainSplit(bytes).filter(isWanted);
    expect(linesOf(log.forward(0, marker)).filter(isWanted)).toEqual(expected);
    expect(linesOf(log.backward(marker)).filter(isWanted).reverse()).toEqual(expected);
  });
  fc.assert(property, runs(2000));
}, 3_600_000);

it("reads a file that continues another as their concatenation", () => {
  const property = fc.property(file, file, fc.nat(), blocks, (base, own, cut, [first, more]) => {
    const kept = cut % (base.length + 1);
    const log = new FileLog(continuing(opened(base), kept, opened(own)), [], first, first + more);
    expect(linesOf(log.forward(0))).toEqual(plainSplit(Buffer.concat([base.subarray(0, kept), own])));
  });
  fc.assert(property, runs(500));
}, 3_600_000);
