import type { Event } from "../format/events";
import type { Body } from "../format/reader";
import { Decoder, type Step } from "../format/steps";
import { asObject, parseEntry, textOf, toIso } from "../source/json";
import { holding } from "../source/log";
import type { CallScope } from "../system/scope";
import { stepsAsWritten } from "../transcript/walk";
import { GARDEN_ID } from "./garden-id";
import { INBOX_MAIL } from "./mail";

/**
 * A launch whose child never called back.
 * @public
 */
export interface Unanswered {
  readonly nonce: string;
  readonly at: string | null;
}

/** A child that a parent's transcript names. */
export interface Link {
  readonly id: string;
  readonly evidence: "nonce" | "legacy-id" | "subagent";
}

// Every line that matters names entwurf, except the result that holds a legacy `Session ID: `.
const MARKS = ["wurf", "ID: "];
const NONCE = /^mux-fresh-call-[0-9a-f]{24}$/;
// Each harness puts its own prefix before an MCP tool's name.
const TOOL = /(?:^|[_.:/-])(?:entwurf_(fresh_call|inbox_read|resume)|(entwurf))$/;
const RULE = `\n${"─".repeat(40)}\n`;

/** Streams a parent, and finds its children and unanswered launches. Memory grows only with what is found. */
export async function scanLineage(
  path: string,
  whole: Body,
  scope: CallScope,
): Promise<{ links: Link[]; unanswered: Unanswered[] }> {
  const body = whole.own ?? whole;
  const { childMark, answersInOrder } = body.grammar;
  const marker = answersInOrder ? undefined : holding(...MARKS, ...(childMark ? [childMark] : []));
  const lineage = new Lineage();
  const take = ({ events }: Step): void => {
    for (const event of events) lineage.take(event);
  };
  await stepsAsWritten(body, new Decoder(body.grammar, path, scope), scope, take, marker);
  return lineage.result();
}

class Lineage {
  private readonly calls = new Map<unknown, string>();
  private readonly launches = new Map<string, Unanswered>();
  private readonly senders = new Map<string, string>();
  private readonly named = new Map<string, Link>();
  private readonly resumed = new Set<string>();

  take(event: Event): void {
    if (event.kind === "call" && TOOL.test(event.name)) this.calls.set(event.id, event.name);
    else if (event.kind === "mail") this.takeMail(event.text);
    else if (event.kind === "child" && !this.resumed.has(event.id)) this.named.set(event.id, event);
    // A receipt counts only as the result of its own tool, because any text can quote one.
    else if (event.kind === "result")
      this.takeResult(event.tool ?? this.calls.get(event.id) ?? "", event.text, event.at);
  }

  // A callback can be written before its receipt, so the two meet only here.
  result(): { links: Link[]; unanswered: Unanswered[] } {
    const links = new Map(this.named);
    for (const nonce of this.launches.keys()) {
      const id = this.senders.get(nonce);
      if (id) links.set(id, { id, evidence: "nonce" });
    }
    return {
      links: [...links.values()],
      unanswered: [...this.launches.values()].filter(({ nonce }) => !this.senders.has(nonce)),
    };
  }

  private takeResult(tool: string, text: string, at: unknown): void {
    const kind = TOOL.exec(tool)?.slice(1).find(Boolean);
    const body = kind ? unwrapMcp(text) : "";
    if (kind === "fresh_call" && body.includes("[entwurf fresh call →")) {
      const nonce = /^[ \t]*nonce:[ \t]*(\S+)[ \t]*$/m.exec(body)?.[1];
      if (nonce && NONCE.test(nonce)) this.launches.set(nonce, { nonce, at: toIso(at) });
    } else if (kind === "inbox_read") {
      for (const message of body.split(/^--- message \d+ .*---\n/m).slice(1)) this.takeMail(message);
    } else if (kind === "entwurf" || kind === "resume") {
      const id = /^[ \t]*Session ID: (\S+)/m.exec(body)?.[1];
      if (!id || !GARDEN_ID.test(id)) return;
      if (kind === "entwurf") this.named.set(id, { id, evidence: "legacy-id" });
      else this.resumed.add(id);
    }
  }

  private takeMail(text: string): void {
    const { body, sender } = text.startsWith(INBOX_MAIL) ? fromInbox(text) : fromSocket(text);
    const firstLine = body.split("\n", 1)[0]?.trim() ?? "";
    if (NONCE.test(firstLine) && typeof sender === "string" && GARDEN_ID.test(sender) && !this.senders.has(firstLine)) {
      this.senders.set(firstLine, sender);
    }
  }
}

function fromInbox(text: string): { body: string; sender: unknown } {
  const [head = "", body = ""] = text.split(RULE, 2);
  return { body, sender: /^[ \t]*session:[ \t]*(\S+)/m.exec(head)?.[1] };
}

// Bodies are not escaped, so only the envelope that ends the text is entwurf's own.
function fromSocket(text: string): { body: string; sender: unknown } {
  const envelope = text.slice(Math.max(0, text.lastIndexOf("<sender_info>"))).trimEnd();
  return {
    body: text,
    sender: parseEntry(/^<sender_info>(.*)<\/sender_info>$/s.exec(envelope)?.[1] ?? null).sessionId,
  };
}

// Codex stores an MCP result as the JSON of its blocks, after a line or two of its own.
function unwrapMcp(text: string): string {
  const start = text.search(/^(?:\[\{|\{"content")/m);
  const { result } = start < 0 ? { result: undefined } : parseEntry(`{"result":${text.slice(start)}}`);
  return textOf(asObject(result).content ?? result) || text;
}
