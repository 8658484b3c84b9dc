import type { Call, Event } from "../../format/events";
import { filesInPatch, resolveFrom } from "../../format/inputs";
import { asCount, asObject, asText, type Entry, MALFORMED, NOTHING, parseEntry } from "../../source/json";
import { mcpOutput, readOutput } from "./outputs";
import { Script } from "./script";

const SHELL_FLAG = /^[-/](?:l?c|command)$/i;
const SHELL_PATCH = /^(?:cd ["']?([^\s"']+)["']? && )?apply_?patch\b/;

/** A call that has no output yet. */
interface Open {
  /** Among the step's events. */
  readonly index: number;
  readonly script: Script | null;
  hasFailed: boolean;
  /** What Codex says that it changed, as absolute paths. */
  readonly changes: { readonly files: readonly string[]; readonly body: Entry; readonly at: unknown }[];
}

/** The calls of one step. What one really did is told by lines between it and its output, so its event is revised. */
export class Calls {
  private readonly open = new Map<unknown, Open>();

  constructor(private readonly events: Event[]) {}

  // A call says `status: "completed"` while it still runs; only its output tells.
  start(body: Entry, at: unknown): void {
    const name = asText(body.name) ?? (body.type === "tool_search_call" ? "tool_search" : "shell");
    const input = body.input ?? body.action ?? argumentsOf(body);
    const script = Script.of(name, input);
    const edits = name === "apply_patch" ? filesInPatch(input) : patchedByShell(asObject(input));
    const summary = script ? script.summary : edits.join(", ") || commandText(asObject(input).command);
    const id = body.call_id ?? body.id;
    this.open.set(id, { index: this.events.length, script, hasFailed: false, changes: [] });
    const asks = name === "request_user_input" || name === "request_permissions";
    this.events.push({ kind: "call", id, name, input, asks, edits, summary: asText(summary), at });
  }

  /** The provider ran it, so no output follows. */
  takeHosted(body: Entry, at: unknown): void {
    const id = body.id ?? body;
    const name = String(body.type).replace(/_call$/, "");
    const input = body.action ?? { description: asText(body.revised_prompt) };
    this.events.push(
      { kind: "call", id, name, input, asks: false, at },
      { kind: "result", id, text: "", failed: body.status === "failed", at },
    );
  }

  takeEffect(role: "command" | "file-change" | "mcp", body: Entry, at: unknown): void {
    if (body.source === "user_shell") return;
    const command = role === "command" ? commandText(body.command) : null;
    const owner = this.open.get(body.call_id ?? body.id) ?? this.scriptThatRan(command);
    let hasFailed = body.status === "failed" || body.status === "declined" || body.success === false;
    if (command !== null) {
      hasFailed ||= asCount(body.exit_code) > 0;
      owner?.script?.ran(command);
    } else if (role === "mcp") {
      const output = mcpOutput(body);
      hasFailed ||= output.failed;
      // In code mode every call is named `exec`, and only this tells which MCP tool gave a result.
      if (body.result) this.events.push({ kind: "result", id: NOTHING, ...output, at });
    } else if (!hasFailed) {
      const change = { files: changedFiles(body), body, at };
      if (owner) owner.changes.push(change);
      else this.addPatch(change);
    }
    if (owner) owner.hasFailed ||= hasFailed;
  }

  end(body: Entry, at: unknown): void {
    const id = body.call_id ?? body.id;
    const open = this.open.get(id);
    const output = readOutput(body);
    const failed = output.failed || open?.hasFailed === true;
    this.events.push({ kind: "result", id, text: output.text, failed, at });
    this.open.delete(id);
    if (open) this.close(open, !failed);
  }

  /** The step, or its turn, has no more lines. */
  finish(): void {
    for (const open of this.open.values()) this.close(open, false);
    this.open.clear();
  }

  private close({ index, script, changes }: Open, isDone: boolean): void {
    if (!script && changes.length === 0) return;
    const call = this.events[index] as Call;
    const edits = changes.flatMap(({ files }) => files);
    this.events[index] = { ...call, edits, summary: script?.summary ?? call.summary ?? null };
    // A failed call edited nothing, but a script can fail after its patch was applied.
    if (script && !isDone) for (const change of changes) this.addPatch(change);
  }

  private addPatch({ files, body, at }: Open["changes"][number]): void {
    const id = body.call_id ?? body.id;
    this.events.push(
      {
        kind: "call",
        id,
        name: "apply_patch",
        input: { files },
        asks: false,
        edits: files,
        summary: files.join(", "),
        at,
      },
      { kind: "result", id, text: asText(body.stdout) ?? "", failed: false, at },
    );
  }

  // A nested call has an id of its own, and does not name its script.
  private scriptThatRan(command: string | null): Open | undefined {
    for (const open of this.open.values()) {
      if (open.script && (command === null || open.script.mayRun(command))) return open;
    }
    return undefined;
  }
}

function argumentsOf({ arguments: written }: Entry): unknown {
  const parsed = typeof written === "string" ? parseEntry(written) : asObject(written);
  return parsed === MALFORMED ? written : parsed;
}

/** A command as it was typed, without the shell that runs it. */
function commandText(command: unknown): string {
  if (!Array.isArray(command)) return asText(command) ?? "";
  const words = command.filter((word) => typeof word === "string");
  return words.length > 2 && SHELL_FLAG.test(words.at(-2) ?? "") ? (words.at(-1) ?? "") : words.join(" ");
}

// Codex applies a patch itself when a shell command is `apply_patch`.
function patchedByShell({ cmd, command, workdir }: Entry): string[] {
  const text = commandText(cmd ?? command);
  const patch = SHELL_PATCH.exec(text);
  return patch
    ? filesInPatch(text).map((path) => resolveFrom(asText(workdir), resolveFrom(patch[1] ?? null, path)))
    : [];
}

function changedFiles({ changes }: Entry): string[] {
  return Object.entries(asObject(changes)).flatMap(([path, change]) => {
    const movedTo = asText(asObject(change).move_path);
    return movedTo ? [path, movedTo] : [path];
  });
}
