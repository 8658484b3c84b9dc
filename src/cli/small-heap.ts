/**
 * For a command that streams. Under a steady flow of garbage V8 lets its heap grow to 300 MB (Node 24), however little
 * is kept. These flags hold the process near 100 MB, for about a fifth more time.
 */
export async function keepHeapSmall(): Promise<void> {
  (await import("node:v8")).setFlagsFromString("--semi-space-growth-factor=1 --heap-growing-percent=30");
}
