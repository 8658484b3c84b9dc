const BLOCK = 2 ** 17;

/** A Zstandard frame (RFC 8878) of raw blocks, after so many newlines in run-length blocks. */
export function zstdFrame(text: string, newlines = 0, windowLog = 17): Buffer {
  const bytes = Buffer.from(text);
  const block = (type: number, size: number, body: Uint8Array, isLast = false): Buffer => {
    const header = Buffer.alloc(3);
    header.writeUIntLE(size * 8 + type * 2 + Number(isLast), 0, 3);
    return Buffer.concat([header, body]);
  };
  const parts: Buffer[] = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) * 8])];
  for (let left = newlines; left > 0; left -= BLOCK) parts.push(block(1, Math.min(left, BLOCK), Buffer.from("\n")));
  return Buffer.concat([...parts, block(0, bytes.length, bytes, true)]);
}
