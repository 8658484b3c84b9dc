import { hostname } from "node:os";
import { expect, it, onTestFinished, vi } from "vitest";
import { nodeSystem } from "../../src/system/node";

function on(platform: NodeJS.Platform): void {
  const spy = vi.spyOn(process, "platform", "get").mockReturnValue(platform);
  onTestFinished(() => spy.mockRestore());
}

it("names macOS's pids as Claude Code does", () => {
  on("darwin");
  expect(nodeSystem().pidDomain()).toBe("darwin");
});

it("knows of Windows its host name and which pids exist, and no table", async () => {
  on("win32");
  const system = nodeSystem();
  expect(system.pidDomain()).toBe(`win32:${hostname().toLowerCase()}`);
  expect([system.processStart(process.pid), system.processStart(2 ** 30)]).toEqual([
    { ticks: null, epochMs: null },
    null,
  ]);
  expect(await system.listProcesses?.()).toBeNull();
});
