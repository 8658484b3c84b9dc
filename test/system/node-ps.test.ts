import { chmodSync, readFileSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { statusByPid } from "../../src/system/node-processes";
import { filesByLsof, listByPs, type Tool } from "../../src/system/node-ps";
import { onDisk } from "../support/world";

function tool(script: string, { mode = 0o755, timeoutMs = 30_000 } = {}): Tool {
  const path = onDisk().files.addFile("tool", `#!/bin/sh\n${script}\n`);
  chmodSync(path, mode);
  return { paths: ["/nowhere/tool", path], timeoutMs };
}

const psLine = (pid: string): string => `echo "${pid} 1 S Sat Jan  2 12:00:19 2027 pi"`;

describe.skipIf(process.platform === "win32")("a tool that fails gives no answer", () => {
  it.each<[string, () => Tool]>([
    ["missing", () => ({ paths: ["/nowhere/tool"], timeoutMs: 30_000 })],
    ["refused", () => tool(psLine("$PPID"), { mode: 0o644 })],
    ["failing", () => tool(`${psLine("$PPID")}; exit 1`)],
    ["killed", () => tool(`${psLine("$PPID")}; kill -9 $$`)],
    ["blind to us", () => tool(psLine("2"))],
    ["slow", () => tool(`${psLine("$PPID")}; exec /bin/sleep 600`, { timeoutMs: 100 })],
  ])("%s", async (_, make) => {
    expect(await listByPs(undefined, make())).toBeNull();
    expect(await filesByLsof([1], undefined, make())).toBeNull();
  });

  it("but one that works does, in a fixed locale and zone and with none of our environment", async () => {
    const works = tool(`[ "$LC_ALL $TZ $HOME" = "C UTC " ] || exit 1; ${psLine("$PPID")}; ${psLine("2")}`);
    expect(await listByPs(undefined, works)).toMatchObject([{ pid: 2, names: ["pi"] }]);
  });

  it("is ended by the signal", async () => {
    const hanging = tool('echo $$ >"$0.pid"; exec /bin/sleep 600');
    const controller = new AbortController();
    const listing = listByPs(controller.signal, hanging);
    const pid = await vi.waitUntil(async () => {
      try {
        return Number(readFileSync(`${hanging.paths[1]}.pid`, "utf8"));
      } catch {
        return 0;
      }
    }, 20_000);
    controller.abort();
    expect(await listing).toBeNull();
    await vi.waitFor(() => expect(statusByPid(pid)).toBeNull(), 20_000);
  });
});
