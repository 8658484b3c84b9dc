import { chmodSync, cpSync } from "node:fs";
import { dirname } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { run } from "../support/command";
import { onDisk } from "../support/world";

const NOBODY = 65_534;

it("names every file and folder that the user may not read, and lists the rest", async () => {
  const world = onDisk();
  const readable = world.session("codex");
  const [file, folder] = [world.citizen().path, dirname(world.session("claude-code").path)];
  const record = `${world.record()}.meta.json`;
  const sockets = world.files.addFolder(".pi/entwurf-control");
  // Root may read anything, and the checkout may be closed to others.
  for (const part of ["bin", "dist"]) cpSync(part, world.path(`copy/${part}`), { recursive: true });
  chmodSync(world.system.home(), 0o755);
  const denied = [file, folder, sockets, world.path(`.pi/agent/meta-sessions/${record}`)];
  for (const path of denied) chmodSync(path, 0);
  onTestFinished(() => {
    for (const path of denied) chmodSync(path, 0o700);
  });
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  const json = async (command: string) => {
    const ran = await run(process.execPath, ["copy/bin/sitrep.js", command, "--json"], {
      ...user,
      cwd: world.system.home(),
      env: { HOME: world.system.home() },
    });
    return JSON.parse(ran.stdout);
  };

  const map = await json("map");
  expect(map).toMatchObject({ rows: [{ nativeId: readable.id }], defects: [{ file: record, reason: "unreadable" }] });
  expect(map.diagnostics).toMatchObject(
    [sockets, folder, file].map((path) => ({ path, message: expect.stringContaining("EACCES") })),
  );
  expect((await json("situation")).rows).toMatchObject([
    { identity: "identity-unverified", liveness: "indeterminate" },
  ]);
});
