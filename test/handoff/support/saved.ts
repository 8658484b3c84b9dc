/** One text, as editors and shells save it. */
export const SAVED_AS: readonly (readonly [name: string, save: (text: string) => Buffer])[] = [
  ["UTF-8 with a BOM", (text) => Buffer.from(`\uFEFF${text}`)],
  ["CRLF", (text) => Buffer.from(text.replaceAll("\n", "\r\n"))],
  ["UTF-16 from PowerShell", (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["big-endian UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
  ["blank lines first", (text) => Buffer.from(`\n\n${text}`)],
  ["spaces after the fences", (text) => Buffer.from(text.replaceAll("---\n", "--- \n"))],
];
