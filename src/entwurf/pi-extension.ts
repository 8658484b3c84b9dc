// What entwurf's extension writes into pi's and OMP's transcripts.
import type { Event } from "../format/events";
import { asObject, asText, type Entry, textOf } from "../source/json";
import { mail } from "./mail";

const INLINE_MARKER = /^\n?\[(tool|permission):(\w+)\] ([^\n]*)\n?$/;

/** The events of a custom message of the extension's; `null` for any other. */
export function extensionMessage({ customType, content, details }: Entry, at: unknown): Event[] | null {
  if (customType === "entwurf-message") return mail(textOf(content), at);
  const id = customType === "entwurf-complete" ? asText(asObject(details).sessionId) : null;
  return id ? [{ kind: "child", id, evidence: "legacy-id" }] : null;
}

/** The `entwurf` provider runs tools itself, and logs each as a text block of its own in one reply. */
export class InlineTools {
  private readonly open: { title: string }[] = [];

  /** For a reply of any other provider, `null`. */
  static of(provider: unknown): InlineTools | null {
    return provider === "entwurf" ? new InlineTools() : null;
  }

  get isCalling(): boolean {
    return this.open.length > 0;
  }

  /** The events of the next text block; `null` when it is ordinary text. */
  take(text: string, at: unknown): Event[] | null {
    const [, kind, phase, label = ""] = INLINE_MARKER.exec(text) ?? [];
    if (kind !== "tool") return kind ? [] : null;
    if (phase === "start") {
      const id = { title: label };
      this.open.push(id);
      return [{ kind: "call", id, name: label, input: null, asks: false, at }];
    }
    if (phase !== "done" && phase !== "failed" && phase !== "cancelled") return [];
    // A title can change while its tool runs; the oldest open call is then the one that ended.
    const named = this.open.findIndex(({ title }) => label === title || label.startsWith(`${title} — `));
    const [id] = this.open.splice(Math.max(named, 0), 1);
    return [{ kind: "result", id, text: label, failed: phase !== "done", at }];
  }
}
