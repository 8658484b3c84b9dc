// No line of a transcript names its folder or title. Three side files of the home do, each for some conversations.

import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { asObject, asText, type Entry, parseEntries, parseEntry } from "../../source/json";
import type { Scope } from "../../system/scope";
import { sideFile } from "../facts";

export function cwdOf(nativeId: string, home: string, scope: Scope): string | null {
  const typedIn = scope.once(`${home} workspaces`, () => {
    const newest = Object.entries(parseEntry(scope.readText(join(home, "cache", "last_conversations.json"))));
    const history = parseEntries(scope.readText(join(home, "history.jsonl")));
    const cwds = new Map<unknown, string | null>(newest.map(([cwd, id]) => [id, cwd]));
    for (const { conversationId, workspace } of history.reverse()) {
      if (asText(workspace)) cwds.set(conversationId, asText(workspace));
    }
    return cwds;
  });
  return typedIn.get(nativeId) ?? pathOf([summaryOf(nativeId, home, scope).WorkspaceURIs].flat()[0]);
}

export function titleOf(nativeId: string, home: string, scope: Scope): string | null {
  return asText(summaryOf(nativeId, home, scope).Title);
}

function summaryOf(nativeId: string, home: string, scope: Scope): Entry {
  const { conversations } = sideFile(join(home, "cache", "conversation_metadata.json"), scope);
  return asObject(asObject(asObject(conversations)[nativeId]).summary);
}

function pathOf(uri: unknown): string | null {
  try {
    return typeof uri === "string" ? fileURLToPath(uri) : null;
  } catch {
    // A remote workspace has no path here.
    return null;
  }
}
