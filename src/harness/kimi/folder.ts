// A session is a folder: `state.json`, and `agents/NAME/wire.jsonl` for the main agent and for each subagent.

import { basename, join } from "node:path";
import { foldersIn } from "../../source/folders";
import { asObject, asText, type Entry } from "../../source/json";
import type { Scope } from "../../system/scope";
import { sideFile } from "../facts";

export const MAIN_AGENT = "main";

const WIRE = /^(.+)[\\/]agents[\\/]([^\\/]+)[\\/]wire\.jsonl$/;

/** One agent of a session. */
export interface Agent {
  readonly folder: string;
  readonly name: string;
}

export function* sessionFolders(home: string, scope: Scope): Generator<string> {
  for (const project of foldersIn(scope, join(home, "sessions"))) {
    if (!project.name.startsWith(".")) for (const { path } of foldersIn(scope, project.path)) yield path;
  }
}

export function agentAt(path: string): Agent | null {
  const [, folder, name] = WIRE.exec(path) ?? [];
  return folder && name ? { folder, name } : null;
}

export function wireOf({ folder, name }: Agent): string {
  return join(folder, "agents", name, "wire.jsonl");
}

/** Every session has an `agent-0`. The name comes first, so that no start of a session's id selects a subagent. */
export function idOf({ folder, name }: Agent): string {
  return name === MAIN_AGENT ? basename(folder) : `${name}@${basename(folder)}`;
}

export function subagentsIn(folder: string, scope: Scope): Agent[] {
  return scope.once(`subagents in ${folder}`, () =>
    foldersIn(scope, join(folder, "agents")).flatMap(({ name }) => (name === MAIN_AGENT ? [] : { folder, name })),
  );
}

export function readState(folder: string, scope: Scope): Entry {
  return sideFile(join(folder, "state.json"), scope);
}

/** The name of the agent that started a subagent. */
export function parentOf({ folder, name }: Agent, scope: Scope): string {
  const { labels, parentAgentId } = asObject(asObject(readState(folder, scope).agents)[name]);
  return asText(asObject(labels).parentAgentId) ?? asText(parentAgentId) ?? MAIN_AGENT;
}
