import { hash } from "../source/hash";
import type { Checkpoint } from "./items";
import type { Span } from "./route";

/** Where a reader of a conversation stands. The caller keeps it, as a short string. */
export interface Cursor {
  /** Where the next page is folded from. */
  readonly checkpoint: Checkpoint;
  /** How many items the reader has, and up to which position of the log they are right. */
  readonly delivered: number;
  readonly seenUntil: number;
  readonly hasMore: boolean;
  /** The log as it was: a hash of its version, its size, and the fingerprint of what must not have changed. */
  readonly version: number;
  readonly size: number;
  readonly fingerprint: number;
  /** The route as it was: its tip, and what it drops between the checkpoint and `routeUntil`. */
  readonly tip: number;
  readonly routeUntil: number;
  readonly dropped: readonly Span[];
}

const FORMAT = "c1";

/** `owner` names the session and the options, and the checksum binds the cursor to it. */
export function encodeCursor(cursor: Cursor, owner: string): string {
  const { checkpoint, delivered, seenUntil, hasMore, version, size, fingerprint, tip, routeUntil, dropped } = cursor;
  const numbers = [
    ...[checkpoint.position, checkpoint.index, Number(checkpoint.isTurnOpen), delivered, seenUntil, Number(hasMore)],
    ...[version, size, fingerprint, tip, routeUntil, ...dropped.flat()],
  ];
  return signed([FORMAT, ...numbers.map((number) => number.toString(36))].join("."), owner);
}

/** `null` for a cursor that is damaged or another owner's. */
export function decodeCursor(text: string, owner: string): Cursor | null {
  const content = text.slice(0, text.lastIndexOf("."));
  const [format, ...fields] = content.split(".");
  if (format !== FORMAT || signed(content, owner) !== text) return null;
  const numbers = fields.map((field) => Number.parseInt(field, 36));
  if (!numbers.every(Number.isSafeInteger)) return null;
  const next = (): number => numbers.shift() ?? 0;
  const checkpoint = { position: next(), index: next(), isTurnOpen: next() === 1 };
  const reader = { delivered: next(), seenUntil: next(), hasMore: next() === 1 };
  const log = { version: next(), size: next(), fingerprint: next() };
  const route = { tip: next(), routeUntil: next(), dropped: [] as Span[] };
  while (numbers.length > 0) route.dropped.push([next(), next()]);
  return { checkpoint, ...reader, ...log, ...route };
}

function signed(content: string, owner: string): string {
  return `${content}.${hash(`${owner} ${content}`).toString(36)}`;
}
