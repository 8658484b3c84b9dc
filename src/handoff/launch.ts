import { resolve } from "node:path";
import { err, ok, type Result, ResultAsync } from "neverthrow";
import type { Failure } from "../failure";
import { type CallFailure, call, envIn, hostIn } from "./call";
import { drive } from "./drive/drive";
import { failureRecord } from "./drive/failure";
import { findHost } from "./host/detect";
import { checkPrompt } from "./input/text";
import type { Launch, LaunchFailure, LaunchOptions, LaunchReason, TakeOverOptions } from "./launch-types";
import { asRenderFailure, renderPrompt } from "./prompt/roles";
import { attachSkill } from "./skill/section";
import { storeInbox } from "./state/inbox";
import { type Append, openLog } from "./state/log";
import { newId } from "./state/shelf";
import { type Env, envOf } from "./surroundings";
import { prepareTakeOver } from "./take-over/prepare";

type Outcome = Result<Launch, LaunchFailure>;

/**
 * Renders a prompt, attaches its skill and logs it; then drives the host, or leaves the prompt in the inbox if the
 * host cannot be driven or its turn fails. With `from`, the prompt carries a masked brief of that session.
 * @public
 */
export function launch(options: LaunchOptions | TakeOverOptions): ResultAsync<Launch, LaunchFailure> {
  return call(options, ["host"], () => begin(options)).orElse((failure) =>
    "launch" in failure ? err(failure) : new ResultAsync(refuse(failure, options)),
  );
}

async function refuse(failure: CallFailure, options: unknown): Promise<Outcome> {
  const fault = asRenderFailure(failure);
  const error_kind = fault === failure ? "spawn-failed" : "render-error";
  return conclude({ ...(await blankRecord(hostIn(options), envIn(options))), error_kind }, [fault]);
}

async function blankRecord(host: string, env: Env): Promise<Launch> {
  const { known, effective_tier, cli_present, mode } = await findHost(host, env);
  return { id: null, host, known, effective_tier, cli_present, mode, driven: false };
}

async function begin(options: LaunchOptions | TakeOverOptions): Promise<Outcome> {
  const record = await blankRecord(options.host, envOf(options));
  if (!isTakeOver(options)) return renderAndLog(record, options);
  const prepared = await prepareTakeOver(options);
  if (prepared.isErr()) return conclude({ ...record, error_kind: "render-error" }, [prepared.error]);
  return renderAndLog(record, prepared.value, options.from);
}

function isTakeOver(options: LaunchOptions | TakeOverOptions): options is TakeOverOptions {
  return "from" in options && options.from !== undefined;
}

async function renderAndLog(record: Launch, options: LaunchOptions, from?: string): Promise<Outcome> {
  const render = await renderPrompt(options).andThrough(({ rendered }) => checkPrompt(rendered));
  if (render.isErr()) return conclude({ ...record, error_kind: "render-error" }, [render.error]);

  const id = newId();
  const text = await attachSkill(render.value.rendered, render.value.skill_hint, options);
  const { role, prompt, inputs = {}, host, resume = null, allowTools = false } = options;
  const settings = { host, effective_tier: record.effective_tier, cwd: resolve(options.cwd ?? "."), resume, from };
  const input = { role, prompt, inputs, ...settings, allow_tools: allowTools, rendered_prompt: text };
  const log = await openLog(id, options).andThrough((append) => append("launcher.input", input));
  return log.isErr() ? conclude(record, [log.error]) : deliver(id, record, text, log.value, options);
}

async function deliver(
  id: string,
  start: Launch,
  text: string,
  append: Append,
  options: LaunchOptions,
): Promise<Outcome> {
  const faults: Failure<LaunchReason>[] = [];
  // A write that fails is reported, but stops none of the steps that could still save the task.
  const note = (fault: Failure<LaunchReason>): void => {
    faults.push(fault);
  };
  let record: Launch = { ...start, id };
  if (record.mode === "drive") {
    const turn = await drive({ ...options, prompt: text });
    if (turn.isOk()) {
      await append("host.turn", { ...turn.value }).orTee(note);
      return conclude({ ...record, driven: true, turn: turn.value }, faults);
    }
    note(turn.error);
    const { error_kind, partial } = turn.error;
    record = { ...record, error_kind, ...(partial && { partial }) };
    await append("host.error", failureRecord(turn.error)).orTee(note);
  }
  const labels = { role: options.role, task: options.prompt, session: options.resume ?? null };
  const item = await storeInbox(id, labels, text, options).orTee(note);
  if (item.isErr()) return conclude(record, faults);
  await append("inbox.handoff", { path: item.value.path }).orTee(note);
  return conclude({ ...record, handoff: item.value.path }, faults);
}

/** The last fault gives the reason, so that a failed write is never hidden behind a failed drive. */
function conclude(record: Launch, faults: readonly Failure<LaunchReason>[]): Outcome {
  const reason = faults.at(-1)?.reason;
  if (!reason) return ok(record);
  const message = [...new Set(faults.map((fault) => fault.message))].join("; ");
  return err({ reason, message, launch: { ...record, reason, error: message } });
}
