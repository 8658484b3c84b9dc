// The bare I/O of `situation`: read every record, stat every transcript, and read both ends of the 24 newest.
const { closeSync, fstatSync, openSync, readdirSync, readSync, statSync } = require("node:fs");

const store = `${process.env.HOME}/.pi/agent/meta-sessions/`;
const block = Buffer.allocUnsafe(8192);

function ends(path, both) {
  const file = openSync(path, "r");
  const { size } = fstatSync(file);
  const text = block.toString("utf8", 0, readSync(file, block, 0, block.length, 0));
  if (both) readSync(file, block, 0, block.length, Math.max(0, size - block.length));
  closeSync(file);
  return text;
}

const newest = readdirSync(store)
  .map((name) => JSON.parse(ends(store + name, false)).transcriptPath)
  .map((path) => ({ path, time: statSync(path).mtimeMs }))
  .sort((a, b) => b.time - a.time)
  .slice(0, 24);
console.log(newest.map(({ path }) => ends(path, true).length).join());
