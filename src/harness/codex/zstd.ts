import { Decompress } from "fzstd";
import { MAX_SEARCH_BYTES, TooLarge } from "../../system/limits";

// The decoder moves its whole window for every block, so a huge one would take minutes. Codex uses 2 MiB.
const MAX_WINDOW_BYTES = 8 * 2 ** 20;

/** Unpacks a compressed rollout, and stops as soon as it passes the limit. */
export function unzstd(bytes: Uint8Array): Uint8Array {
  if (windowBytes(bytes) > MAX_WINDOW_BYTES) throw new TooLarge("the compression window", MAX_WINDOW_BYTES);
  const chunks: Uint8Array[] = [];
  let size = 0;
  new Decompress((chunk) => {
    size += chunk.length;
    if (size > MAX_SEARCH_BYTES) throw new TooLarge("the unpacked file", MAX_SEARCH_BYTES);
    chunks.push(chunk);
  }).push(bytes, true);
  return Buffer.concat(chunks);
}

// RFC 8878, section 3.1.1.1. A single-segment frame has no window byte: its window is its content.
function windowBytes(bytes: Uint8Array): number {
  const header = Buffer.alloc(18);
  header.set(bytes.subarray(0, header.length));
  if (header.readUInt32LE(0) !== 0xfd2fb528) throw new Error("not a Zstandard file");
  const flags = header.readUInt8(4);
  if (!(flags & 0x20)) return 2 ** (10 + (header.readUInt8(5) >> 3));
  const sizeAt = 5 + ([0, 1, 2, 4][flags & 3] ?? 0);
  return header.readUIntLE(sizeAt, Math.min(2 ** (flags >> 6), 6));
}
