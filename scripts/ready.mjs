// Installs and builds whatever is missing or stale, so that `npm test` and `npm start` work on a bare clone.
import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
// stdout is kept for the command that follows.
const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

const sources = [
  ...["src", "scripts"].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`),
  ),
  "package.json",
  "tsup.config.mts",
];
const builtMs = Math.min(...["dist/sitrep.js", "dist/index.d.ts"].map(modified));

// The install builds too, through `prepare`.
if (modified("node_modules/.package-lock.json") < modified("package-lock.json") - 60_000)
  run("npm ci --include=dev --ignore-scripts=false");
else if (sources.some((path) => modified(path) > builtMs)) run("npm run build");
