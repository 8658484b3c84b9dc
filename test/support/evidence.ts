import { MemorySystem, type MemorySystemOptions } from "../../src/testing";
import { peek } from "./calls";
import { type Made, type SessionOptions, World } from "./world";

/** A machine in memory whose process table can be read. */
export function machine(options: MemorySystemOptions = {}): World<MemorySystem> {
  const system = new MemorySystem({ listsProcesses: true, ...options });
  return new World(system, system);
}

export function secondsAgo({ system }: World, seconds: number): number {
  return system.now() - seconds * 1000;
}

/** A Claude Code session in a home that has the folder for pid files. */
export function claudeSession(world: World, options: SessionOptions = {}, version = "2.1.358"): Made {
  const made = world.session("claude-code", options);
  const text = made.text.replaceAll('"sessionId":', `"version":"${version}","sessionId":`);
  world.files.addFile(made.path, text, secondsAgo(world, options.age ?? 0));
  world.files.addFolder(".claude/sessions");
  return { ...made, text };
}

/** A session's status, evidence, state and phase, and then `resume` or what blocks that. */
export async function verdict(world: World, selector: string): Promise<string> {
  const { process, state, phase, resumeCommand, resumeBlockedBy } = await peek(world, selector);
  return `${process.status} ${process.evidence} ${state} ${phase} ${resumeCommand ? "resume" : resumeBlockedBy}`;
}
