import { printable } from "./printable";

/**
 * A row's `resumeCommand` as one printable line that a shell runs as meant, whatever the folder is called.
 * @public
 */
export function shellCommand({ argv, cwd }: { readonly argv: readonly string[]; readonly cwd: string }): string {
  return `cd ${quote(cwd)} && ${argv.map(quote).join(" ")}`;
}

function quote(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  if (printable(word) === word && !/[\n\t]/.test(word)) return `'${word.replaceAll("'", `'\\''`)}'`;
  return `$'${Buffer.from(word).toString("hex").replace(/../g, "\\x$&")}'`;
}
