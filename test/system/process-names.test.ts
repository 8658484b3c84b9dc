import { expect, it } from "vitest";
import { namesInCmdline, namesInJoined } from "../../src/system/process-names";

it.each<[string[], string]>([
  [["pi", "", ""], "pi"],
  [["/opt/tools/bin/claude.exe", "--resume", "x"], "claude"],
  [["/home/dev/.local/share/claude/versions/2.1.358"], "claude"],
  [["/nix/store/abc/bin/.claude-wrapped"], "claude"],
  [["/Users/dev/Library/Application Support/Editor/claude", "-p"], "claude"],
  [["/Applications/An Editor.app/Contents/Resources/codex", "app-server", "src/a"], "codex"],
  [["bun", "run", "/home/dev/.bun/bin/omp"], "omp"],
  [["/usr/bin/node", "--no-warnings=DEP0040", "/usr/bin/gemini", "--model", "m"], "gemini"],
  [["node", "--require", "/a/hook.js", "/home/dev/My Tools/gemini"], "gemini"],
  [["/home/dev/My Tools/node", "/usr/lib/node_modules/@github/copilot/npm-loader.js"], "@github/copilot"],
  [["/bin/sh", "/usr/local/bin/pi"], "pi"],
])("finds the program in %j, split or joined", (argv, name) => {
  expect(namesInCmdline(argv.join("\0"))).toContain(name);
  expect(namesInJoined(argv.join(" "))).toContain(name);
});

it.each([
  [["node", "bin/sitrep.js", "map", "--backend", "pi"]],
  [["/usr/bin/tmux", "new", "-s", "pi"]],
  [["/usr/bin/vim", "/home/dev/pi"]],
  [["bash", "-lc", "pi"]],
  [["pip", "install", "pi"]],
])("takes no argument of %j for a name", (argv) => {
  expect([...namesInCmdline(argv.join("\0")), ...namesInJoined(argv.join(" "))]).not.toContain("pi");
});

it("keeps nothing else of a command line", () => {
  expect(namesInJoined("node /usr/bin/gemini --token hunter2 -p hello")).toEqual(["node", "gemini"]);
  expect(namesInCmdline("server --token hunter2")).toEqual(["server"]);
});
