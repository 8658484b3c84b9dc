// A transcript holds only the SHA-256 of its cwd. The folder is in files beside it.
import { basename, dirname, join } from "node:path";
import { asObject, parseEntry } from "../../source/json";
import type { Scope } from "../../system/scope";

/** The cwd of the sessions in `project`, a folder in Gemini's `tmp`. */
export async function projectRoot(project: string, hash: string, scope: Scope): Promise<string | null> {
  const marked = scope.once(`${project} root`, () => scope.readText(join(project, ".project_root"))?.trim());
  if (marked) return marked;
  const registry = join(dirname(dirname(project)), "projects.json");
  const folders = await scope.once(registry, () => registeredFolders(registry, scope));
  return folders.get(hash) ?? folders.get(basename(project)) ?? null;
}

/** By their slug, and by their hash, which names the folders of early versions. */
async function registeredFolders(registry: string, scope: Scope): Promise<Map<unknown, string>> {
  const folders = new Map<unknown, string>();
  const slugs = Object.entries(asObject(parseEntry(scope.readText(registry)).projects));
  if (slugs.length === 0) return folders;
  const { createHash } = await import("node:crypto");
  for (const [cwd, slug] of slugs) folders.set(slug, cwd).set(createHash("sha256").update(cwd).digest("hex"), cwd);
  return folders;
}
