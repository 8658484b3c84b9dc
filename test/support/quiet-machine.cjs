// Preloaded into a command under test: its process table holds only itself, whichever agents run beside the tests.
const childProcess = require("node:child_process");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

const { readdirSync } = fs;
const { spawn } = childProcess;
const self = String(process.pid);

fs.readdirSync = (path, ...rest) => (path === "/proc" ? [self] : readdirSync(path, ...rest));
childProcess.spawn = (command, args, ...rest) => {
  const listsAll = command.endsWith("/ps") && args[0] === "-A";
  // The test's own pid stands in for an agent's in pid files, and here the table is the only source of its start.
  return spawn(command, listsAll ? ["-p", `${self},${process.env.TEST_PID}`, ...args.slice(1)] : args, ...rest);
};
syncBuiltinESMExports();
