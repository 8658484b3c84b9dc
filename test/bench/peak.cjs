// Preloaded into a measured program. `maxRSS` would not do: it starts at the parent's size.
const { readFileSync, writeSync } = require("node:fs");

process.on("exit", () => writeSync(3, /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "latin1"))[1]));
