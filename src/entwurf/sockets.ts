import { join } from "node:path";
import { codeOf, messageOf } from "../failure";
import type { CallScope } from "../system/scope";
import type { FolderEntry } from "../system/system";
import { GARDEN_ID } from "./garden-id";
import type { Citizen } from "./record-schema";

/**
 * What entwurf's control socket says, and nothing else. Only a pi citizen has one; all others are `unprobed`.
 * @public
 */
export type Liveness = "alive" | "dormant" | "indeterminate" | "unprobed";

/** `conflict`: something that is no socket has the socket's name. It is dormant, and cannot be resumed. */
export type Probe = Liveness | "conflict";

/** The probes of one call. */
export interface Sockets {
  of(citizen: Citizen): Probe;
}

const TIMEOUT_MS = 300;
// Three rounds for 500 silent sockets, and within the 256 descriptors that macOS gives a process.
const AT_ONCE = 192;
const SUFFIX = ".sock";

/**
 * Probes the sockets of these citizens. With `isEveryCitizen`, a socket that belongs to none of them is a diagnostic.
 */
export async function probeSockets(
  citizens: readonly Citizen[],
  isEveryCitizen: boolean,
  scope: CallScope,
): Promise<Sockets> {
  const folder = join(scope.system.home(), ".pi", "entwurf-control");
  const entries = listSockets(folder, scope);
  const probes = new Map<string, Probe>();
  const sockets: Sockets = {
    of({ backend, gardenId }) {
      if (backend !== "pi") return "unprobed";
      return entries ? (probes.get(gardenId) ?? "dormant") : "indeterminate";
    },
  };
  if (!entries?.length) return sockets;

  const backends = new Map(citizens.map(({ gardenId, backend }) => [gardenId, backend]));
  const queue: string[] = [];
  for (const { name, kind } of entries) {
    const id = name.slice(0, -SUFFIX.length);
    const backend = backends.get(id);
    const path = join(folder, name);
    if (!backend && !isEveryCitizen) continue;
    if (!GARDEN_ID.test(id)) scope.report("malformed-socket-name", path, "the name is no garden id");
    else if (backend && backend !== "pi")
      scope.report("garden-id-socket-conflict", path, `a ${backend} citizen has no socket; entwurf hides this one`);
    else if (kind === "socket") queue.push(id);
    else {
      probes.set(id, "conflict");
      scope.report(
        kind === "symlink" ? "socket-symlink-rejected" : "socket-not-a-socket",
        path,
        "not a socket; never connected to",
      );
    }
  }

  const codes = await connectAll(
    queue.map((id) => join(folder, id + SUFFIX)),
    scope,
  );
  for (const id of queue.sort()) {
    const path = join(folder, id + SUFFIX);
    const code = codes.get(path);
    const probe = livenessAfter(code);
    probes.set(id, probe);
    if (!backends.has(id)) scope.report("record-less-socket", path, `${probe}, with no certified record`);
    else if (probe === "indeterminate") scope.report("socket-indeterminate", path, `the probe ended in ${code}`);
  }
  return sockets;
}

/** `code` is how a connection ended: `null` if it was accepted. */
function livenessAfter(code: string | null | undefined): Liveness {
  if (code === null) return "alive";
  return code === "ECONNREFUSED" || code === "ENOENT" ? "dormant" : "indeterminate";
}

function listSockets(folder: string, scope: CallScope): FolderEntry[] | null {
  try {
    // Most machines have no such folder, and a thrown error costs more than a `stat`.
    if (!scope.system.stat(folder)) return [];
    return scope.system.list(folder).filter(({ name }) => name.endsWith(SUFFIX));
  } catch (thrown) {
    if (codeOf(thrown) === "ENOENT") return [];
    scope.report("socket-dir-read-error", folder, messageOf(thrown));
    return null;
  }
}

async function connectAll(queue: string[], scope: CallScope): Promise<Map<string, string | null>> {
  const codes = new Map<string, string | null>();
  let workers = Math.min(AT_ONCE, queue.length);
  // One listener on the caller's signal, however many probes are open.
  const stops = Array.from({ length: workers }, () => (scope.signal ? new AbortController() : undefined));
  const stopAll = (): void => {
    for (const stop of stops) stop?.abort();
  };
  const work = async (stop: AbortController | undefined): Promise<void> => {
    for (let path = queue.pop(); path !== undefined && !scope.signal?.aborted; path = queue.pop()) {
      const code = await scope.system.connect(path, TIMEOUT_MS, stop?.signal);
      // Out of descriptors says nothing about the socket: leave it to a worker that has one.
      if ((code === "EMFILE" || code === "ENFILE") && workers > 1) {
        queue.push(path);
        break;
      }
      codes.set(path, code);
    }
    workers--;
  };
  scope.signal?.addEventListener("abort", stopAll);
  await Promise.all(stops.map(work)).finally(() => scope.signal?.removeEventListener("abort", stopAll));
  scope.throwIfAborted();
  return codes;
}
