import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const REPOSITORY = resolve(__dirname, "../../..");

export interface Ran {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
  json<Value = Record<string, unknown>>(): Value;
}

/** A home folder that lasts for one test, with a project in it and nothing on its PATH. */
export class Sandbox {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "sitrep-handoff-")));
  readonly project = this.path("project");
  readonly state = this.path(".local/state/agent-sitrep");
  readonly env: Record<string, string> = { HOME: this.home, PATH: this.path("bin"), LANG: "C.UTF-8" };
  /** What the library needs to stay inside it. */
  readonly options = { env: this.env };

  constructor() {
    mkdirSync(this.project);
    onTestFinished(() => rmSync(this.home, { recursive: true, force: true, maxRetries: 5 }));
  }

  path(relative: string): string {
    return resolve(this.home, relative);
  }

  /** The path, with its folder made. */
  place(relative: string): string {
    mkdirSync(dirname(this.path(relative)), { recursive: true });
    return this.path(relative);
  }

  write(relative: string, content: string | Uint8Array, mode = 0o644): string {
    writeFileSync(this.place(relative), content, { mode });
    return this.path(relative);
  }

  read(relative: string): string {
    return readFileSync(this.path(relative), "utf8");
  }

  /** Starts a built command. */
  start(args: readonly string[], bin = "sitrep-handoff"): ChildProcessWithoutNullStreams {
    const child = spawn(process.execPath, [join(REPOSITORY, "bin", `${bin}.js`), ...args], {
      env: this.env,
      cwd: this.project,
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    return child;
  }

  run(args: readonly string[], stdin: string | Uint8Array = "", bin?: string): Promise<Ran> {
    return finish(this.start(args, bin), stdin);
  }
}

/** Gives a process its input, and waits for its end. */
export async function finish(child: ChildProcessWithoutNullStreams, stdin: string | Uint8Array = ""): Promise<Ran> {
  child.stdin.on("error", () => {}).end(stdin);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code, stdout, stderr, json: () => JSON.parse(stdout || JSON.stringify({ stderr })) };
}
