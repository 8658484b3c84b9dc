import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import type { System } from "../../src/index";
import { linuxProcesses } from "../../src/system/node-proc";
import { type ProcessAccess, portableProcesses } from "../../src/system/node-processes";
import { claudeSession, verdict } from "../support/evidence";
import { onDisk, RUNNING, World } from "../support/world";

const LIVE = "tool-running working target-live";
const DEAD = "interrupted stopped resume";

interface Stage {
  readonly world: World;
  /** Starts a process that goes by an agent's name, in the project, with a file open. */
  start(name: string, open?: string): Promise<ChildProcess & { pid: number }>;
}

/** The table is the real one, less the processes of other tests and of whoever runs them. */
function stage(access: ProcessAccess): Stage {
  const disk = onDisk();
  const pids = new Set<number>();
  const system: System = {
    ...disk.system,
    ...access,
    confinedSince: () => null,
    listProcesses: async () => (await access.listProcesses())?.filter(({ pid }) => pids.has(pid)) ?? null,
  };
  const world = new World(system, disk.files);
  return {
    world,
    async start(name, open = "/dev/null") {
      const descriptor = openSync(open, "a");
      const stdio = ["ignore", "ignore", "ignore", descriptor] as const;
      const child = spawn("/bin/sleep", ["600"], { argv0: name, cwd: world.app, env: {}, stdio: [...stdio] });
      onTestFinished(() => void child.kill("SIGKILL"));
      await once(child, "spawn");
      closeSync(descriptor);
      pids.add(child.pid ?? 0);
      return child as ChildProcess & { pid: number };
    },
  };
}

async function end(child: ChildProcess): Promise<void> {
  child.kill("SIGKILL");
  await once(child, "close");
}

describe.runIf(process.platform === "linux").each([
  ["/proc", linuxProcesses],
  ["ps and lsof", portableProcesses],
])("real processes through %s", (_, access) => {
  it("follows Claude Code from running, through Ctrl-Z, to killed", async () => {
    const { world, start } = stage(access);
    const child = await start("/opt/My Tools/claude");
    const { id } = claudeSession(world, { steps: RUNNING });
    world.pidFile(child.pid, id, { procStart: linuxProcesses.processStart(child.pid)?.ticks });
    expect(await verdict(world, id)).toBe(`running pid-file ${LIVE}`);
    child.kill("SIGSTOP");
    const suspended = "running pid-file tool-running stopped target-live";
    await vi.waitFor(async () => expect(await verdict(world, id)).toBe(suspended), 20_000);
    await end(child);
    expect(await verdict(world, id)).toBe(`gone pid-file ${DEAD}`);
  });

  it("follows a Codex lock from open to left behind", async () => {
    const { world, start } = stage(access);
    const id = world.newId();
    const child = await start("codex", world.files.addFile(`.codex/thread-writer-locks/${id}.lock`, ""));
    world.session("codex", { id, steps: RUNNING });
    expect(await verdict(world, id)).toBe(`running lock ${LIVE}`);
    await end(child);
    expect(await verdict(world, id)).toBe(`gone lock ${DEAD}`);
  });

  it("ties OMP to a transcript whose path is in another script", async () => {
    const { world, start } = stage(access);
    const { id, path, text } = world.session("omp");
    world.files.remove(dirname(path));
    await start("omp", world.files.addFile(path.replace(/sessions\/[^/]+/, "sessions/-개인 작업"), text));
    expect(await verdict(world, id)).toBe("running open-file waiting-for-user finished target-live");
  });

  it("takes a Copilot lock that is older than its pid's process for a reused pid", async () => {
    const { world, start } = stage(access);
    const { pid } = await start("copilot");
    const { id, path } = world.session("copilot", { steps: RUNNING });
    world.files.addFile(`${dirname(path)}/inuse.${pid}.lock`, "");
    expect(await verdict(world, id)).toBe(`running lock ${LIVE}`);
    world.files.addFile(`${dirname(path)}/inuse.${pid}.lock`, "", Date.now() - 600_000);
    expect(await verdict(world, id)).toMatch(/^gone lock interrupted /);
  });

  it("leaves out of the open files a process that has ended", async () => {
    const { world, start } = stage(access);
    const [stays, ends] = [await start("pi"), await start("pi")];
    await end(ends);
    expect(await access.processFiles([ends.pid, stays.pid])).toMatchObject([{ pid: stays.pid, cwd: world.app }]);
  });

  it("withholds the command while a pi is in the folder", async () => {
    const { world, start } = stage(access);
    const { id } = world.session("pi", { steps: RUNNING, age: 600 });
    const child = await start("pi");
    expect(await verdict(world, id)).toBe("unknown untied-process interrupted stopped target-indeterminate");
    await end(child);
    expect(await verdict(world, id)).toBe(`gone no-process ${DEAD}`);
  });
});
