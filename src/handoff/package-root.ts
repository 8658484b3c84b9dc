import { fileURLToPath } from "node:url";

const OWN_FILE =
  /[\\/](?:dist[\\/](?:parts[\\/][^\\/]+[\\/][^\\/]+|(?:sitrep-)?handoff\.m?js)|src[\\/]handoff[\\/][^\\/]+)$/;

/**
 * The folder that holds package.json, and beside it the samples; from a bundle and from this source file alike.
 * It is `null` once an embedder has bundled this code into a file of their own.
 */
export function packageRoot(): string | null {
  // A bundler that writes CommonJS leaves `import.meta` empty.
  const url: string | undefined = import.meta.url;
  const file = url?.startsWith("file:") ? fileURLToPath(url) : "";
  return OWN_FILE.test(file) ? file.replace(OWN_FILE, "") : null;
}
