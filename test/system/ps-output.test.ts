import { describe, expect, it } from "vitest";
import { parseLsof, parsePs } from "../../src/system/ps-output";

const lines = (...each: string[]): string => `${each.join("\n")}\n`;

describe("ps", () => {
  it("reads macOS's padded start time, its states, and a name in parentheses", () => {
    const output = lines(
      "    1     0 Ss   Tue Sep  1 08:00:02 2026     /sbin/launchd",
      "70412 70388 T+   Tue Oct 20 15:45:43 2026     /Users/dev/.local/bin/claude --resume",
      "70500     1 ?Es  Tue Oct 20 15:45:44 2026     (codex)",
      "70501 70412 Z+   Tue Oct 20 15:45:45 2026     <defunct>",
      "70502 70412 Z                                 <defunct>",
    );
    const status = (at: string, parentPid: number, isSuspended: boolean): object => ({
      ticks: null,
      epochMs: Date.parse(at),
      parentPid,
      isSuspended,
    });
    expect(parsePs(output)).toEqual([
      { pid: 1, names: ["launchd"], status: status("2026-09-01T08:00:02Z", 0, false) },
      { pid: 70412, names: ["claude"], status: status("2026-10-20T15:45:43Z", 70388, true) },
      { pid: 70500, names: ["codex"], status: status("2026-10-20T15:45:44Z", 1, false) },
    ]);
  });

  it("refuses a table with a line that it cannot read, such as a date in another language", () => {
    expect(
      parsePs(lines("  1   0 Ss Tue Sep  1 08:00:02 2026 init", "  9   1 S  Di  1 Sep 08:00:02 2026 pi")),
    ).toBeNull();
  });
});

describe("lsof", () => {
  it("reads macOS's records, with escaped names", () => {
    const output = lines(
      ...["p310", "fcwd", "a ", "n/Users/dev/caf\\xc3\\xa9 \\\\x41", "ftxt", "a ", "n/usr/lib/dyld"],
      ...["f0", "au", "n/dev/ttys003", "f5", "ar", "n/Users/dev/read.jsonl", "f7", "aw", "n/Users/dev/log.jsonl"],
      ...["f9", "au", "n->0x1234abcd", "f10", "au"],
      ...["p311", "fcwd", "a ", "n/", "f0", "ar", "n/dev/null"],
    );
    expect(parseLsof(output)).toEqual([
      {
        pid: 310,
        cwd: "/Users/dev/café \\x41",
        terminal: "/dev/ttys003",
        open: [
          { path: "/dev/ttys003", isWritable: true },
          { path: "/Users/dev/read.jsonl", isWritable: false },
          { path: "/Users/dev/log.jsonl", isWritable: true },
        ],
      },
      { pid: 311, cwd: "/", terminal: null, open: [{ path: "/dev/null", isWritable: false }] },
    ]);
  });

  it("leaves out another user's process", () => {
    const denied = ["fcwd", "a ", "n/proc/7/cwd (readlink: Permission denied)", "fNOFD", "a ", "n/proc/7/fd (opendir)"];
    expect(parseLsof(lines("p7", ...denied, "p8"))).toEqual([]);
  });
});
