/** The folder that holds package.json, and beside it the samples; from a bundle and from this source file alike. */
export function packageRoot(): string {
  return __dirname.replace(/[\\/](?:dist|src[\\/]handoff)$/, "");
}
