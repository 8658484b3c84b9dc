import type { Peek } from "../../index";
import { shellCommand } from "../../text/shell";
import { clip, type Screen, type Tone, wrap } from "./screen";
import { age, faults, plural, presence, STATE_TONES, selfMark, verbs } from "./words";

const LABEL_COLUMNS = 10;
const PIPED_BYTES = 1950;
const TOOL_SHARE = 0.4;

type Field = readonly [label: string, text: string | null | false | undefined, tone?: Tone];

/** `peek`. With `isBrief`, the user has not said how much to show, and a pipe gets under 2 KB. */
export function peekReport(peek: Peek, screen: Screen, isBrief: boolean): string {
  const label = (name: string): string => (screen.columns ? name.padEnd(LABEL_COLUMNS) : `${name}: `);
  const lines = (fields: readonly Field[]): string[] =>
    fields.flatMap(([name, text, tone]) => (text ? [wrap(screen, label(name), text, tone)] : []));
  // Never folded or cut, so that it can be pasted.
  const resume = peek.resumeCommand ? [screen.paint("dim", label("resume")) + shellCommand(peek.resumeCommand)] : [];
  const head = [...lines(facts(peek, screen)), ...resume];
  const tail = [...lines([["read", windowOf(peek), "dim"]]), ...faults(screen, peek.diagnostics, [], 2)];

  const texts: Field[] = [
    ["title", peek.title, "bold"],
    ["task", peek.task],
    ["error", peek.error, "red"],
    ...peek.messages.map(({ role, text }): Field => [role, text]),
    ["thinking", peek.thinking, "dim"],
  ];
  const shares = texts.filter(([, text]) => text).length + peek.tools.length * TOOL_SHARE;
  const left =
    PIPED_BYTES - screen.size([...head, ...tail].join("\n")) - (LABEL_COLUMNS + 2) * (texts.length + peek.tools.length);
  const room = isBrief && !screen.columns ? Math.max(40, Math.floor(left / shares)) : Number.POSITIVE_INFINITY;
  const toolRoom = isBrief && screen.columns ? screen.columns - LABEL_COLUMNS : Math.floor(room * TOOL_SHARE);
  const said = texts.map(([name, text, tone]): Field => [name, text && clip(screen, text, room), tone]);
  const tools = peek.tools.map(({ name, status, summary }): Field => {
    return [
      "tool",
      clip(screen, `${name} (${status}) ${summary}`, toolRoom),
      status === "running" ? "cyan" : status === "failed" ? "red" : "dim",
    ];
  });
  return [...head, ...lines([...said, ...tools]), ...tail].join("\n");
}

function facts(peek: Peek, screen: Screen): Field[] {
  const { model, parent, process, pendingTools, lastEventAt } = peek;
  const list = (...parts: (string | false | null | 0)[]): string => parts.filter(Boolean).join(", ");
  const me = selfMark(screen);
  const state = list(
    pendingTools.length ? `${peek.state} [${clip(screen, pendingTools.join(","), 80)}]` : peek.state,
    peek.unknownBecause,
    peek.stateSource === "process" && "by its process",
    lastEventAt && `last event ${age(lastEventAt, screen)} ago`,
    peek.backgroundAgents && `${plural(peek.backgroundAgents, "agent")} in the background`,
  );
  const modelName =
    model && `${model.provider ? `${model.provider}/` : ""}${model.id}${model.source === "record" ? "*" : ""}`;
  return [
    ["garden", list(peek.gardenId, peek.isSelf && me), "bold"],
    [
      "session",
      list(
        `${peek.backend} ${peek.nativeId}`,
        presence(peek),
        process.pid !== null && `pid ${process.pid}`,
        peek.isArchived && "archived",
        ...peek.tags,
      ),
    ],
    ["state", state, peek.state === "needs-input" ? "alert" : STATE_TONES[peek.state]],
    ["identity", peek.identity !== "verified" && `${peek.identity}: no transcript was read`, "red"],
    ["model", list(modelName, peek.contextTokens !== null && `${peek.contextTokens} context tokens`)],
    ["folder", peek.cwd && screen.path(peek.cwd)],
    ["file", peek.transcriptPath && screen.path(peek.transcriptPath), "dim"],
    ["parent", parent && `${parent.id} (${parent.evidence})`],
    peek.gardenId ? ["verbs", verbs(peek)] : ["resume", peek.resumeBlockedBy && `blocked: ${peek.resumeBlockedBy}`],
  ];
}

function windowOf({ identity, window }: Peek): string | null {
  if (identity !== "verified") return null;
  const span = window.from && window.to ? `, ${window.from.slice(0, 19)}Z to ${window.to.slice(0, 19)}Z` : "";
  return `${window.scope === "whole" ? "whole file" : "tail only"}, ${plural(window.records, "record")}${span}`;
}
