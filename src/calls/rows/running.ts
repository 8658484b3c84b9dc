import type { Catalog } from "../../catalog/catalog";
import type { Citizen } from "../../entwurf/record-schema";
import type { Sockets } from "../../entwurf/sockets";
import { type OpenSession, openSessions } from "../../evidence/presence";

/** The sessions that a socket or a process shows to be there. They are listed however old they are. */
export class Running {
  private constructor(
    /** By backend, then by native id. */
    readonly processes: ReadonlyMap<string, ReadonlyMap<string, OpenSession>>,
    private readonly sockets: Sockets,
  ) {}

  static async find(catalog: Catalog, backends: readonly string[] | undefined, sockets: Sockets): Promise<Running> {
    const processes = new Map<string, Map<string, OpenSession>>();
    for (const harness of await catalog.present(backends)) {
      const open = await openSessions(harness, catalog.scope);
      processes.set(harness.backend, new Map(open.map((session) => [session.nativeId, session])));
    }
    return new Running(processes, sockets);
  }

  holds(citizen: Citizen): boolean {
    return (
      this.sockets.of(citizen) === "alive" || this.processes.get(citizen.backend)?.has(citizen.nativeSessionId) === true
    );
  }
}
