import type { Dialect, Driver } from "./driver";

interface Drivable {
  readonly cli: string;
  /** Its schemas take milliseconds to build, so only a turn of this host pays for them. */
  load(): Promise<Dialect>;
}

/** Every known host. One with a command is tier 1; one without is tier 3, and gets its tasks through the inbox. */
export const HOSTS: ReadonlyMap<string, Drivable | null> = new Map([
  ["augment", null],
  ["claude-code", { cli: "claude", load: async () => (await import("./claude-code")).claudeCode }],
  ["cline", null],
  ["codex", { cli: "codex", load: async () => (await import("./codex")).codex }],
  ["copilot", { cli: "copilot", load: async () => (await import("./copilot")).copilot }],
  ["cursor", null],
  ["gemini", { cli: "gemini", load: async () => (await import("./gemini")).gemini }],
  ["pi", { cli: "pi", load: async () => (await import("./pi")).pi }],
  ["windsurf", null],
]);

export async function loadDriver(host: string): Promise<Driver | null> {
  const drivable = HOSTS.get(host);
  return drivable ? { cli: drivable.cli, ...(await drivable.load()) } : null;
}
