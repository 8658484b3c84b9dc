import { buildSession, type Script } from "../../src/testing";
import { FINISHED, type World } from "./world";

/** Each backend's builder writes one of the two versions. */
export const VERSIONS = [
  { backend: "opencode", sessions: "session_v2", messages: "session_message" },
  { backend: "kilo", sessions: "session", messages: "message" },
] as const;

export type DatabaseBackend = (typeof VERSIONS)[number]["backend"];

export const databasePath = (backend: DatabaseBackend): string => `.local/share/${backend}/${backend}.db`;

/** The SQL that writes a session in the world's project, now. */
export function sessionSql(world: World, backend: DatabaseBackend, script: Partial<Script> = {}): string {
  const at = new Date(world.system.now()).toISOString();
  return buildSession(backend, { id: "ses_1", cwd: world.app, steps: FINISHED, at, ...script })[0].text;
}

/** Runs statements in a database that is in memory. */
export function change(world: World, backend: DatabaseBackend, sql: string): void {
  world.files.append(databasePath(backend), `${sql};\n`);
}
