/** FNV-1a, to notice a change and nothing more. Loading `node:crypto` would take longer than a whole poll. */
export function hash(content: string | Uint8Array, seed = 0x811c9dc5): number {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  let value = seed;
  for (let at = 0; at < bytes.length; at++) value = Math.imul(value ^ (bytes[at] ?? 0), 0x01000193);
  return value >>> 0;
}
