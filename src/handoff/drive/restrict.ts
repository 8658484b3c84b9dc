import { join } from "node:path";
import { err, ok, type Result } from "neverthrow";
import type { Failure } from "../../failure";
import type { Driver } from "../host/driver";
import { listFolder } from "../input/folder";
import { readTextFile } from "../input/text";
import { stateFolder, writePrivate } from "../state/files";
import { homeOf, projectFolders, type Surroundings } from "../surroundings";

// The files may hold comments, so they are searched and not parsed. An empty table declares nothing.
const DECLARES_HOOKS = /"hooks"\s*:\s*[{[]\s*[^\s}\]]/;

/** The arguments that keep a host from running tools and project hooks in `cwd`, or why nothing would. */
export async function restrict(
  { cli, restricted }: Driver,
  cwd: string,
  options: Surroundings,
): Promise<Result<readonly string[], Failure<"project-hooks" | "spawn-failed">>> {
  const { args, policy, hookSettings } = restricted;
  const hooks = hookSettings && (await findHooks(hookSettings, cwd, homeOf(options)));
  if (hooks) {
    const message = `${hooks} declares hooks, which ${cli} cannot be told to skip; use another folder, or allow tools`;
    return err({ reason: "project-hooks", message });
  }
  if (!policy) return ok(args);
  // A policy that the host cannot find is ignored without a word: so it is written anew for each turn, and
  // never under a name that the host would split into a list.
  const path = join(stateFolder("policy", options), policy.name);
  if (path.includes(",")) return err({ reason: "spawn-failed", message: `${cli} cannot take a comma in ${path}` });
  return (await writePrivate(path, policy.content))
    .map(() => [...args, policy.flag, path])
    .mapErr(({ message }) => ({ reason: "spawn-failed", message }));
}

async function findHooks(settings: readonly string[], cwd: string, home: string): Promise<string | undefined> {
  // What lies in the home folder is the user's, and no project's.
  const projects = projectFolders(cwd).filter((folder) => folder !== home);
  for (const place of projects.flatMap((project) => settings.map((setting) => join(project, setting)))) {
    const inside = (await listFolder(place).unwrapOr([])).filter(({ name }) => name.endsWith(".json"));
    for (const path of [place, ...inside.map(({ name }) => join(place, name))]) {
      const declares = await readTextFile(path).match(
        ({ text }) => DECLARES_HOOKS.test(text),
        // The host may make more of such a file than we can.
        ({ reason }) => reason === "not-text" || reason === "too-large",
      );
      if (declares) return path;
    }
  }
  return undefined;
}
