import type { Branch } from "../../format/grammar";
import type { Entry } from "../../source/json";
import type { Line } from "../../source/log";
import { glance } from "./lines";
import { isPrompt, ownTexts } from "./messages";

/** Messages that Gemini wrote again: after a compaction, a resume, a rewind or the masking of old outputs. */
export interface Copies {
  /** Oldest first. */
  readonly messages: readonly Entry[];
  /** The line that stands for the compaction that made them. */
  readonly compaction: Line | undefined;
  /** The lines for a start of `messages`, newest first. */
  lines(messages: readonly Entry[]): readonly Line[];
}

/** The oldest message that a rewind takes back. A copy has an id of its own, so its original is known by its text. */
type Target = { readonly id: string } | { readonly text: string; count: number };

/** Leaves out what was rewound, and copies whose originals are in the file. It takes both newest first. */
export class Rewinds {
  /** The last is of the oldest rewind, and is found first. */
  private readonly targets: Target[] = [];
  private foundId: string | null = null;
  /** Copies that are the conversation itself unless something older was said, and the lines before them so far. */
  private held: { readonly copies: Copies; readonly staying: readonly Entry[]; readonly older: Line[] } | null = null;

  constructor(private readonly next: Required<Branch>) {}

  rewindTo(id: string): void {
    // A newer rewind that has not reached its message yet takes this one back too.
    const target = this.targets.at(-1);
    if (!target || "text" in target) this.targets.push({ id });
  }

  take(line: Line): void {
    if (this.held && isSaid(line)) this.dropCopies();
    if (this.isRewound(line)) return;
    if (this.held) this.held.older.push(line);
    else this.next.take(line);
  }

  takeCopies(copies: Copies): void {
    const staying = this.beforeTarget(copies.messages);
    if (!staying || !(copies.compaction || copies.messages.some(isPrompt))) return;
    this.dropCopies();
    this.held = { copies, staying, older: [] };
  }

  finish(): void {
    const { held } = this;
    this.held = null;
    for (const line of held ? [...held.copies.lines(held.staying), ...held.older] : []) this.next.take(line);
    this.next.finish();
  }

  private dropCopies(): void {
    if (!this.held) return;
    const { copies, older } = this.held;
    this.held = null;
    if (copies.compaction) this.next.take(copies.compaction);
    for (const line of older) this.next.take(line);
  }

  private isRewound(line: Line): boolean {
    const target = this.targets.at(-1);
    if (!target && this.foundId === null) return false;
    const { kind, id } = glance(line);
    // A reply has a line for each change.
    if (id === this.foundId) return true;
    if (!target) return false;
    if ("id" in target && id === target.id) this.foundId = target.id;
    if ("text" in target && kind === "user") target.count -= occurrences(target.text, line.entry);
    if ("id" in target ? id === target.id : target.count <= 0) this.targets.pop();
    return true;
  }

  /** The messages that no rewind takes back; `null` when it reaches past them all. */
  private beforeTarget(messages: readonly Entry[]): readonly Entry[] | null {
    const target = this.targets.at(-1);
    if (!target) return messages;
    if ("text" in target) {
      const matches = messages.flatMap((message, index) => (occurrences(target.text, message) > 0 ? index : []));
      return messages.slice(0, matches.at(-target.count));
    }
    const index = messages.findIndex(({ id }) => id === target.id);
    if (index < 0) return null;
    this.targets.pop();
    const rewound = messages.slice(index);
    const [text] = ownTexts(rewound.find(isPrompt)?.content);
    if (text) this.targets.push({ text, count: rewound.reduce((sum, each) => sum + occurrences(text, each), 0) });
    return messages.slice(0, index);
  }
}

function isSaid(line: Line): boolean {
  const { kind } = glance(line);
  return kind === "reply" || (kind === "user" && isPrompt(line.entry));
}

// Gemini merges neighbouring prompts into one message, as its parts.
function occurrences(text: string, { type, content }: Entry): number {
  return type === "user" ? ownTexts(content).filter((each) => each === text).length : 0;
}
