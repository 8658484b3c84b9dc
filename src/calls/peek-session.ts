import type { ResultAsync } from "neverthrow";
import { tagsIn } from "../entwurf/launch";
import { Roster } from "../entwurf/roster";
import type { Diagnostic } from "../system/scope";
import { wholeText } from "../text/preview";
import type { Conversation, TextOptions, ToolCall } from "../transcript/summary";
import { call } from "./call";
import { NO_CONVERSATION, readSession } from "./rows/reading";
import type { Row, RowOptions } from "./rows/row";
import { type Described, RowMaker } from "./rows/row-maker";
import { describeSelected, type PeekFailure } from "./rows/selected";

/**
 * The options of `peekSession`.
 * @public
 */
export interface PeekOptions extends RowOptions, TextOptions {
  /** Whether to return the final reply of the newest turn. Default: no. */
  readonly answer?: boolean | undefined;
}

/**
 * A row, with the end of its conversation.
 * @public
 */
export interface Peek extends Row, Conversation {
  /** The whole final reply of the newest turn, if it was asked for and the phase is `finished`. */
  readonly answer: string | null;
  /** Whether masking changed the answer. */
  readonly isAnswerMasked: boolean;
  /** The tags of an early entwurf session name, such as `control`. */
  readonly tags: readonly string[];
  readonly isArchived: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

/**
 * Looks into one session, named by a garden id, its 6-hex suffix, a native id or a prefix of one, or a path. A record
 * whose transcript is foreign or unverified gives its row without a body.
 * @public
 */
export function peekSession(selector: string, options: PeekOptions = {}): ResultAsync<Peek, PeekFailure> {
  return call({ selector, options }, async (catalog) => {
    const { scope } = catalog;
    const { maskSecrets = true } = options;
    const roster = await Roster.read(scope);
    const maker = new RowMaker(catalog, roster, options);
    const described = await describeSelected(selector, { catalog, roster, maker }, async (session) =>
      readSession(session, await session.body(), { maskSecrets, text: options }, scope),
    );
    return described.map((session) => toPeek(session, maskSecrets, scope.diagnostics));
  });
}

function toPeek({ row, reading }: Described, maskSecrets: boolean, diagnostics: readonly Diagnostic[]): Peek {
  const conversation = reading?.conversation ?? NO_CONVERSATION;
  const written = row.phase === "finished" ? reading?.answer?.trim() : undefined;
  const answer = written ? wholeText(written, maskSecrets) : null;
  return {
    ...row,
    ...conversation,
    tools: row.state === "interrupted" ? conversation.tools.map(abandoned) : conversation.tools,
    answer,
    isAnswerMasked: written ? answer !== wholeText(written, false) : false,
    tags: tagsIn(row.title),
    isArchived: reading?.session.facts.isArchived ?? false,
    diagnostics,
  };
}

function abandoned(tool: ToolCall): ToolCall {
  return tool.status === "running" ? { ...tool, status: "unanswered" } : tool;
}
