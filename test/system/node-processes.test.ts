import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { mapRows } from "../support/calls";
import { onDisk, RUNNING, TOOLS } from "../support/world";

async function shell(script: string, ...args: string[]) {
  const child = spawn("sh", ["-c", script, "sh", ...args], { env: TOOLS });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [line] = await once(child.stdout, "data");
  return { child, printed: String(line).trim() };
}

describe.runIf(process.platform === "linux")("real processes", () => {
  it("dates a process by the clock", () => {
    const start = onDisk().system.processStart(process.pid);
    expect(start?.ticks).toMatch(/^\d+$/);
    expect(Math.abs((start?.epochMs ?? 0) - performance.timeOrigin)).toBeLessThan(30_000);
  });

  it("takes a zombie for gone", async () => {
    const { system } = onDisk();
    const { printed } = await shell("sleep 0.2 & echo $!; exec sleep 60");
    await vi.waitFor(() => expect(system.processStart(Number(printed))).toBeNull(), 10_000);
    expect(process.kill(Number(printed), 0)).toBe(true);
  });

  it("follows a Codex writer lock from held to left behind", async () => {
    const world = onDisk();
    const { id } = world.session("codex", { steps: RUNNING });
    const lock = world.files.addFile(`.codex/thread-writer-locks/${id}.lock`, "");
    const { child } = await shell('exec flock --no-fork "$1" sh -c "echo held; exec sleep 60"', lock);
    expect(await mapRows(world)).toMatchObject([
      { process: { status: "running", pid: child.pid }, state: "tool-running" },
    ]);
    child.kill("SIGKILL");
    await once(child, "close");
    expect(await mapRows(world)).toMatchObject([{ process: { status: "gone" }, state: "interrupted" }]);
  });

  it("probes on every call, although no file changes", async () => {
    const world = onDisk();
    const { id } = world.session("claude-code", { steps: RUNNING });
    const { child } = await shell("echo up; exec sleep 60");
    const pid = child.pid ?? 0;
    world.pidFile(pid, id, { procStart: world.system.processStart(pid)?.ticks, pidDomain: world.system.pidDomain() });
    expect((await mapRows(world))[0]?.process).toEqual({ status: "running", pid, evidence: "pid-file" });
    child.kill("SIGKILL");
    await once(child, "close");
    expect((await mapRows(world))[0]?.process).toEqual({ status: "gone", pid, evidence: "pid-file" });
  });
});
