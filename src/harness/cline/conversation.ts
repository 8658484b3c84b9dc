import { dirname } from "node:path";
import type { Event } from "../../format/events";
import type { Body } from "../../format/reader";
import { asCount, asObject, asObjects, asText, type Entry, firstOf } from "../../source/json";
import { ListLog } from "../../source/list-log";
import { Unreadable } from "../../system/limits";
import type { CallScope } from "../../system/scope";
import { modelNamed, type Prompter } from "../events";
import { clineGrammar } from "./decode";
import { type Document, fileIn, isLead, readDocument, readSide } from "./files";
import { type Compaction, Turns } from "./turns";

// Not `failed`: Cline says that of any session whose first process is dead, even while another one runs it.
const AT_REST = new Set<unknown>(["idle", "completed", "cancelled"]);

/** One agent's messages, with what the files beside them add. */
export class ClineConversation {
  private read: Promise<Document> | undefined;
  private statusEvents: Event[] = [];

  constructor(
    private readonly path: string,
    private readonly manifest: Document | null,
    private readonly scope: CallScope,
  ) {}

  document(): Promise<Document> {
    this.read ??= readDocument(this.path, this.scope);
    return this.read;
  }

  async body(prompter: Prompter): Promise<Body> {
    const { content, stat } = await this.document();
    if (!Array.isArray(content.messages)) throw new Unreadable("the document has no messages");
    const messages = asObjects(content.messages);
    const lead = isLead(this.path);
    const side = lead ? await readSide(fileIn(dirname(this.path), ".compaction.json"), this.scope) : null;
    const turns = new Turns(messages, side && compactionIn(side.content, messages));
    // A subagent's messages are written when it has ended.
    const isAtRest = lead
      ? AT_REST.has(this.manifest?.content.status)
      : content.agent === "subagent" && messages.length > 0;
    if (isAtRest) turns.end("interrupted");
    this.statusEvents = lead ? this.leadStatus(turns.isOpen) : this.subagentStatus(content, messages.length);
    const version = [
      stat.inode,
      stat.size,
      stat.modifiedMs,
      asText(content.updated_at),
      isAtRest,
      side?.stat.modifiedMs,
    ];
    return { log: new ListLog(turns.entries, version.join(" ")), grammar: clineGrammar(prompter) };
  }

  /** Known once the body has been read. */
  status(): readonly Event[] {
    return this.statusEvents;
  }

  private leadStatus(isTurnOpen: boolean): Event[] {
    if (!this.manifest) return [];
    const { content, stat } = this.manifest;
    const events = modelNamed(content.model, content.provider);
    if (content.status === "pending" && isTurnOpen) events.push({ kind: "approval" });
    // A prompt is not stored until the model answers it.
    else if (content.status === "running" && !isTurnOpen) events.push({ kind: "request", at: stat.modifiedMs });
    return events;
  }

  private subagentStatus({ agent, updated_at: at }: Entry, messageCount: number): Event[] {
    if (messageCount > 0 || agent === "lead") return [];
    const isAbandoned = agent === "subagent" && AT_REST.has(this.manifest?.content.status);
    return [isAbandoned ? { kind: "turn-end", outcome: "interrupted", at } : { kind: "request", at }];
  }
}

// The messages stay whole. Only the newest compaction is kept, with the last message that it covers.
function compactionIn(side: Entry, messages: readonly Entry[]): Compaction {
  const lastId = asText(side.source_last_message_key)?.replace(/^id:/, "");
  const count = messages.findIndex(({ id }) => lastId !== undefined && id === lastId) + 1;
  const at = firstOf(asObjects(side.messages), ({ metadata }) => asObject(metadata).generatedAt ?? null);
  return { after: count || asCount(side.source_message_count), at: at ?? side.updated_at };
}
