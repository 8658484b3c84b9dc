import { Decompress } from "fzstd";
import { messageOf } from "../failure";
import { MAX_SEARCH_BYTES, TooLarge, Unreadable } from "../system/limits";
import type { CallScope } from "../system/scope";

// The decoder moves its whole window for every block, so a huge one would take minutes. Codex uses 2 MiB.
const MAX_WINDOW_BYTES = 8 * 2 ** 20;
// A few bytes can unpack to a whole block, so only small slices keep the pauses close together.
const SLICE_BYTES = 512;

/** Unpacks a Zstandard file, and stops as soon as it passes the limit. */
export async function unzstd(bytes: Uint8Array, scope: CallScope): Promise<Uint8Array> {
  if (windowBytes(bytes) > MAX_WINDOW_BYTES) throw new TooLarge("the compression window", MAX_WINDOW_BYTES);
  const chunks: Uint8Array[] = [];
  let size = 0;
  const decoder = new Decompress((chunk) => {
    size += chunk.length;
    if (size > MAX_SEARCH_BYTES) throw new TooLarge("the unpacked file", MAX_SEARCH_BYTES);
    chunks.push(chunk);
  });
  await scope.each(sliceStarts(bytes.length), (start) => {
    try {
      decoder.push(bytes.subarray(start, start + SLICE_BYTES), start + SLICE_BYTES >= bytes.length);
    } catch (thrown) {
      throw thrown instanceof TooLarge ? thrown : new Unreadable(`damaged Zstandard data: ${messageOf(thrown)}`);
    }
  });
  return Buffer.concat(chunks);
}

function* sliceStarts(length: number): Generator<number> {
  for (let start = 0; start < length; start += SLICE_BYTES) yield start;
}

// RFC 8878, section 3.1.1.1. A single-segment frame has no window byte: its window is its content.
function windowBytes(bytes: Uint8Array): number {
  const header = Buffer.alloc(18);
  header.set(bytes.subarray(0, header.length));
  if (header.readUInt32LE(0) !== 0xfd2fb528) throw new Unreadable("not a Zstandard file");
  const flags = header.readUInt8(4);
  if (!(flags & 0x20)) return 2 ** (10 + (header.readUInt8(5) >> 3));
  const sizeAt = 5 + ([0, 1, 2, 4][flags & 3] ?? 0);
  return header.readUIntLE(sizeAt, Math.min(2 ** (flags >> 6), 6));
}
