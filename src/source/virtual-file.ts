import type { FileStat, OpenFile } from "../system/system";

/** Unpacked bytes, in the place of the file that `stat` describes. */
export function inMemory(bytes: Uint8Array, stat: FileStat): OpenFile {
  return {
    stat: { ...stat, size: bytes.length },
    read(into, length, position) {
      const part = bytes.subarray(position, position + length);
      into.set(part);
      return part.length;
    },
    close() {},
  };
}

/** The first `baseBytes` of one file, and then all of another, whose identity it has. It closes neither. */
export function continuing(base: OpenFile, baseBytes: number, own: OpenFile): OpenFile {
  return {
    stat: { ...own.stat, size: baseBytes + own.stat.size },
    read(into, length, position) {
      const inBase = Math.max(0, Math.min(length, baseBytes - position));
      const count = inBase && base.read(into, inBase, position);
      if (count < inBase || count === length) return count;
      return count + own.read(into.subarray(count), length - count, position + count - baseBytes);
    },
    close() {},
  };
}
