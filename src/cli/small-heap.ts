const SHORT_RUN_MS = 100;

/**
 * For a command that streams. Under a steady flow of garbage V8 lets its heap grow to 300 MB (Node 24), however little
 * is kept. These flags hold the process near 100 MB, for about a fifth more time. A short run never pays for them.
 */
export function keepHeapSmall(): void {
  const tune = async (): Promise<void> =>
    (await import("node:v8")).setFlagsFromString("--semi-space-growth-factor=1 --heap-growing-percent=30");
  setTimeout(tune, SHORT_RUN_MS).unref();
}
