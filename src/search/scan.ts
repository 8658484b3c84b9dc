import type { CallScope } from "../system/scope";
import { STOP } from "../system/scope";
import type { OpenFile } from "../system/system";
import type { Needle } from "./needle";

/** Small enough to stay in the processor's cache between the read and the search. */
const BLOCK_BYTES = 128 * 1024;

/** Whether the bytes of a file hold every needle. Most files lack the first, and are read once. */
export async function holdsAll(file: OpenFile, needles: readonly Needle[], scope: CallScope): Promise<boolean> {
  const buffer = scope.once("the block to search", () => Buffer.allocUnsafeSlow(BLOCK_BYTES));
  for (const needle of needles) {
    const isAbsent = await scope.each(blocksOf(file, buffer, needle.overlap), (block) =>
      needle.occursIn(block) ? STOP : undefined,
    );
    if (isAbsent) return false;
  }
  return true;
}

/** The same for blocks that are dear to fetch, and so are fetched once. */
export async function blocksHoldAll(
  blocks: Iterable<Uint8Array>,
  needles: readonly Needle[],
  scope: CallScope,
): Promise<boolean> {
  let lacking = needles;
  await scope.each(blocks, (block) => {
    lacking = lacking.filter((needle) => !needle.occursIn(block));
    return lacking.length === 0 ? STOP : undefined;
  });
  return lacking.length === 0;
}

function* blocksOf(file: OpenFile, buffer: Buffer, overlap: number): Generator<Buffer> {
  const { size } = file.stat;
  for (let start = 0, end = 0; end < size; start = end - overlap) {
    end = Math.min(size, start + buffer.length);
    yield buffer.subarray(0, file.read(buffer, end - start, start));
  }
}
