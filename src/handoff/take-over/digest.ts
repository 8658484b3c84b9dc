import type { Item } from "../../index";
import { printable } from "../../text/printable";
import { keepEnds } from "../input/text";

/** The most characters of each part of a brief. With their tags they stay under 200,000. */
export const LIMITS = {
  task: 16_000,
  message: 8_000,
  messages: 48_000,
  path: 1_000,
  paths: 16_000,
  question: 8_000,
  answer: 100_000,
  fault: 500,
};
// What the tags around one message take.
const TAGS_LENGTH = 64;
const MAX_FAULTS = 4;

export function within(text: string, limit: number): string {
  return keepEnds(printable(text), limit, "\n[the middle is left out]\n");
}

interface Placed {
  /** The number of its item in the conversation. */
  readonly place: number;
  readonly text: string;
}

/** The newest texts that fit in a number of characters. */
class Newest {
  entries: Placed[] = [];
  hasDropped = false;
  #size = 0;

  constructor(
    private readonly room: number,
    private readonly overhead: number,
  ) {}

  add(place: number, text: string): void {
    this.entries.push({ place, text });
    this.#size += this.#sizeOf(text);
    while (this.#size > this.room) {
      this.#size -= this.#sizeOf(this.entries.shift()?.text ?? "");
      this.hasDropped = true;
    }
  }

  has(text: string): boolean {
    return this.entries.some((entry) => entry.text === text);
  }

  rewind(place: number): void {
    this.entries = this.entries.filter((entry) => entry.place < place);
    this.#size = this.entries.reduce((sum, { text }) => sum + this.#sizeOf(text), 0);
  }

  #sizeOf(text: string): number {
    return text.length + this.overhead;
  }
}

/** What a brief needs of a conversation, in memory that does not grow with it. */
export class Digest {
  /** The person's first message. */
  task: Placed | undefined;
  lastReply: Placed | undefined;
  readonly messages = new Newest(LIMITS.messages, TAGS_LENGTH);
  readonly edited = new Newest(LIMITS.paths, 1);
  /** What could not be read, and so may be missing. */
  readonly faults = new Set<string>();

  noteFault(message: string): void {
    if (this.faults.size < MAX_FAULTS) this.faults.add(within(message, LIMITS.fault));
  }

  /** A page replaces every item from the place `from` on. */
  addPage(from: number, items: readonly Item[]): void {
    if (this.task && this.task.place >= from) this.task = undefined;
    if (this.lastReply && this.lastReply.place >= from) this.lastReply = undefined;
    this.messages.rewind(from);
    this.edited.rewind(from);
    for (const [offset, item] of items.entries()) this.#add(from + offset, item);
  }

  #add(place: number, item: Item): void {
    if (item.kind === "tool") {
      for (const path of item.edited.map((each) => within(each, LIMITS.path))) {
        if (!this.edited.has(path)) this.edited.add(place, path);
      }
    }
    if (item.kind !== "message") return;
    if (item.author === "assistant") this.lastReply = { place, text: item.text };
    if (item.author !== "person") return;
    if (this.task) this.messages.add(place, within(item.text, LIMITS.message));
    else this.task = { place, text: item.text };
  }
}
