import { Transform } from "node:stream";

const NEWLINE = 0x0a;
// Of a line that is too long, this much of each end is kept to find its id in.
const END_BYTES = 1024;

const SCALAR = String.raw`"(?:[^"\\]|\\.)*"|-?\d+`;
const MEMBER = String.raw`\s*"\w+"\s*:\s*(?:${SCALAR})\s*`;
const ID = String.raw`\s*"id"\s*:\s*(${SCALAR})\s*`;
// Clients put the id before the parameters or after them. One inside them is never taken for it.
const ID_FIRST = new RegExp(String.raw`^\s*\{(?:${MEMBER},)*${ID},`);
const ID_LAST = new RegExp(String.raw`,${ID}(?:,${MEMBER})*\}\s*$`);

/** Passes on whole lines of at most `limit` bytes. A longer one is dropped, and `refuse` gets its id as JSON text. */
export function linesWithin(limit: number, refuse: (id: string | undefined) => void): Transform {
  let pieces: Buffer[] = [];
  let size = 0;
  let head: string | undefined;

  const take = (piece: Buffer): void => {
    pieces.push(piece);
    size += piece.length;
    if (size <= limit) return;
    const kept = Buffer.concat(pieces);
    head ??= kept.toString("utf8", 0, END_BYTES);
    pieces = [kept.subarray(-END_BYTES)];
  };
  const finishLine = (lines: Transform): void => {
    const line = Buffer.concat(pieces);
    if (head === undefined) lines.push(line);
    else refuse((ID_FIRST.exec(head) ?? ID_LAST.exec(line.toString()))?.[1]);
    pieces = [];
    size = 0;
    head = undefined;
  };

  return new Transform({
    transform(chunk: Buffer, _encoding, done): void {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
        take(chunk.subarray(start, end + 1));
        finishLine(this);
        start = end + 1;
      }
      take(chunk.subarray(start));
      done();
    },
  });
}
