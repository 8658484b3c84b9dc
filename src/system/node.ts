import { constants, realpathSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { list, open, stat } from "./node-files";
import { linuxProcesses } from "./node-proc";
import { isForeignFolder, pidDomain, portableProcesses } from "./node-processes";
import { connect } from "./node-socket";
import type { System } from "./system";

/**
 * This machine. Spread it to change one part: `{ ...nodeSystem(), env: {}, home: () => "/mnt/backup/dev" }`.
 * @public
 */
export function nodeSystem(): System {
  return {
    env: process.env,
    canRefuseLinks: constants.O_NOFOLLOW !== undefined,
    home: homedir,
    cwd: process.cwd,
    now: Date.now,
    hostname,
    list,
    stat,
    realPath: realpathSync.native,
    open,
    openDatabase: async (path) => (await import("./node-database")).openDatabase(path),
    connect,
    pidDomain,
    isForeignFolder,
    ...(process.platform === "linux" ? linuxProcesses : portableProcesses),
  };
}
