import { describe, expect, it } from "vitest";
import { codeOf } from "../../src/failure";
import { WORLDS } from "../support/world";

function code(act: () => unknown): string | undefined {
  try {
    act();
    return undefined;
  } catch (thrown) {
    return codeOf(thrown);
  }
}

describe.each(WORLDS)("a system %s", (_, makeWorld) => {
  it("lists each kind of entry without following links", async () => {
    const { system, files } = makeWorld();
    files.addFile("d/file", "x");
    files.addFolder("d/folder");
    files.addLink("d/link", "file");
    files.addFifo("d/pipe");
    await files.addSocket("d/socket");
    const kinds = Object.fromEntries(system.list(files.addFolder("d")).map(({ name, kind }) => [name, kind]));
    expect(kinds).toEqual({ file: "file", folder: "directory", link: "symlink", pipe: "other", socket: "socket" });
  });

  it("tells a missing folder from a file", () => {
    const world = makeWorld();
    expect(code(() => world.system.list(world.path("absent")))).toBe("ENOENT");
    expect(code(() => world.system.list(world.files.addFile("file", "")))).toBe("ENOTDIR");
  });

  it("follows links in stat and realPath, and finds nothing behind a broken one or under a file", () => {
    const { system, files } = makeWorld();
    const real = files.addFile("real/file", "abc", 1_700_000_000_000);
    const linked = `${files.addLink("link", "real")}/file`;
    expect(system.stat(linked)).toEqual(system.stat(real));
    expect(system.stat(linked)).toMatchObject({ kind: "file", size: 3, modifiedMs: 1_700_000_000_000 });
    expect(system.realPath(linked)).toBe(real);
    expect([system.stat(files.addLink("broken", "nowhere")), system.stat(`${real}/below`)]).toEqual([null, null]);
    expect(code(() => system.stat(files.addLink("loop", "loop")))).toBe("ELOOP");
  });

  it("refuses a link only as the last component", () => {
    const { system, files } = makeWorld();
    files.addFile("real/file", "abc");
    expect(code(() => system.open(files.addLink("to-file", "real/file"), "refuse"))).toBe("ELOOP");
    expect(code(() => system.open(`${files.addLink("to-folder", "real")}/file`, "refuse").close())).toBeUndefined();
  });

  it("opens a fifo without waiting for a writer", () => {
    const { system, files } = makeWorld();
    const file = system.open(files.addFifo("pipe"), "follow");
    expect(file.stat.kind).toBe("other");
    file.close();
  });

  it("keeps reading the file that was opened after it is replaced", () => {
    const { system, files } = makeWorld();
    const path = files.addFile("file", "first");
    const file = system.open(path, "follow");
    files.addFile("file", "second");
    const into = Buffer.alloc(10);
    expect(into.toString("utf8", 0, file.read(into, 10, 2))).toBe("rst");
    expect(system.stat(path)?.inode).not.toBe(file.stat.inode);
    file.close();
  });

  it("gives the code of each way in which a connection ends", async () => {
    const world = makeWorld();
    const paths = [await world.files.addSocket("up"), await world.files.addSocket("down", "stale"), world.path("none")];
    expect(await Promise.all(paths.map((path) => world.system.connect(path, 5000)))).toEqual([
      null,
      "ECONNREFUSED",
      "ENOENT",
    ]);
  });

  it("knows no process under a pid that cannot be in use", () => {
    expect(makeWorld().system.processStart(2 ** 30)).toBeNull();
  });
});
