import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { Dirent, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { list } from "../../src/system/node-files";

async function folderWithSocket(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "sitrep-"));
  const server = createServer().listen(join(folder, "live.sock"));
  onTestFinished(() => {
    vi.restoreAllMocks();
    server.close();
    rmSync(folder, { recursive: true });
  });
  await once(server, "listening");
  return folder;
}

it("knows a socket where a Dirent does not, as under Deno", async () => {
  const folder = await folderWithSocket();
  symlinkSync("live.sock", join(folder, "link"));
  execFileSync("/usr/bin/mkfifo", [join(folder, "pipe")]);
  vi.spyOn(Dirent.prototype, "isSocket").mockReturnValue(false);
  const kinds = Object.fromEntries(list(folder).map(({ name, kind }) => [name, kind]));
  expect(kinds).toEqual({ "live.sock": "socket", link: "symlink", pipe: "other" });
});

it("still lists a folder whose socket goes while it is listed", async () => {
  const folder = await folderWithSocket();
  vi.spyOn(Dirent.prototype, "isSocket").mockImplementation(() => {
    rmSync(join(folder, "live.sock"));
    return false;
  });
  expect(list(folder)).toEqual([{ name: "live.sock", kind: "other" }]);
});
