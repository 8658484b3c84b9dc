export const SUBAGENT_FILE: RegExp = /^agent-.*\.jsonl$/;

const TRANSCRIPT =
  /^(.+[\\/]projects[\\/][^\\/]+)[\\/](?:subagents[\\/]([^\\/]+)[\\/][^\\/]+|chats[\\/](?:archive[\\/])?([^\\/]+))\.jsonl$/;

/** The project's folder of a transcript, and the session that it is or works for; `null` outside a home. */
export function placeOf(path: string): { readonly project: string; readonly sessionId: string } | null {
  const [, project, parentId, ownId] = TRANSCRIPT.exec(path) ?? [];
  return project ? { project, sessionId: parentId ?? ownId ?? "" } : null;
}
