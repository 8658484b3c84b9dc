import { basename } from "node:path";
import { resolved } from "../../evidence/sight";
import type { Address, Identified, Query, Reader, Session, SessionRef, Unrecognised } from "../../format/reader";
import { isCompanionFile } from "../../source/database-files";
import type { Log } from "../../source/log";
import { Unreadable } from "../../system/limits";
import type { CallScope } from "../../system/scope";
import { databaseOf, databaseVariable } from "../homes";
import { commandStatus, grammarOf } from "./dialect";
import { shownMessages } from "./messages";
import { processRulesOf } from "./processes";
import { databasesIn, KILO, OPENCODE, type Product } from "./product";
import { type Header, type Listed, listChildren, listSessions, readHeader } from "./sessions";
import { openStore, reportUnmigrated, type Store } from "./store";
import { version1 } from "./version-1";
import { version2 } from "./version-2";

const UNKNOWN_DATABASE = "the database has no table of OpenCode's or Kilo's sessions";
// A session's size is not stored. The estimate only decides whether `peek` reads all of a short one.
const USUAL_MESSAGE_BYTES = 2048;

/** OpenCode 1, OpenCode 2 and Kilo, whose sessions are rows of an SQLite database. */
class DatabaseReader implements Reader {
  readonly backend: string;
  readonly listsSubagents: boolean = true;
  readonly processes: Reader["processes"];
  readonly usage: Reader["usage"] = () => import("./usage");

  constructor(private readonly product: Product) {
    this.backend = product.backend;
    this.processes = processRulesOf(product);
  }

  async list(homes: readonly string[], query: Query, scope: CallScope): Promise<SessionRef[]> {
    // A backup or another channel's database can hold the same session, which no count could tell.
    const refs = new Map<string, SessionRef>();
    const paths = new Set(homes.flatMap((home) => databasesIn(home, this.product, scope)));
    const cut = paths.size === 1 ? query.cut : undefined;
    for (const path of paths) {
      try {
        const store = await openStore(path, scope);
        if (!store) {
          scope.report("unrecognised", path, UNKNOWN_DATABASE);
          continue;
        }
        for (const listed of listSessions(store, { ...query, cut })) {
          const rival = refs.get(listed.id);
          if (!rival || rival.stat.modifiedMs < listed.modifiedMs) refs.set(listed.id, this.refTo(listed, store));
        }
        reportUnmigrated(store, scope);
      } catch (thrown) {
        scope.reportThrown(path, thrown);
      }
    }
    return [...refs.values()];
  }

  async children(parent: Identified, _homes: unknown, earliestMs: number, scope: CallScope): Promise<SessionRef[]> {
    const store = await openStore(parent.path, scope);
    if (!store) return [];
    const children = listChildren(store, parent.facts.nativeId).filter(({ modifiedMs }) => modifiedMs >= earliestMs);
    return children.map((child) => this.refTo(child, store));
  }

  async open({ path, key }: Address, scope: CallScope): Promise<Session | Unrecognised> {
    if (isCompanionFile(resolved(path, scope))) return { cause: "it is a part of the database beside it" };
    const store = await openStore(path, scope);
    if (!store) return { cause: UNKNOWN_DATABASE };
    const header = readHeader(store, key ?? onlySessionIn(store));
    return header ? this.sessionOf(store, header, scope) : { cause: `the session ${key} has been deleted` };
  }

  resume(nativeId: string, path: string, scope: CallScope): readonly string[] {
    const { backend } = this.product;
    const isUsual = resolved(path, scope) === resolved(databaseOf(backend, scope.system), scope);
    return [...(isUsual ? [] : ["env", `${databaseVariable(backend)}=${path}`]), backend, "-s", nativeId];
  }

  private refTo({ id, modifiedMs, hasContent, isSubagent }: Listed, { path, stat }: Store): SessionRef {
    const own = { ...stat, modifiedMs };
    return {
      reader: this,
      path,
      key: id,
      stat: own,
      idHint: id,
      mayBeSubagent: isSubagent,
      isPacked: false,
      hasContent,
    };
  }

  private sessionOf(store: Store, header: Header, scope: CallScope): Session {
    const { facts, modifiedMs, title } = header;
    const dialect = store.layout.version === 1 ? version1 : version2;
    let shown: Log | undefined;
    const log = (): Log => {
      shown ??= shownMessages(store, header, scope);
      return shown;
    };
    return {
      reader: this,
      path: store.path,
      key: facts.nativeId,
      stat: { ...store.stat, modifiedMs, size: header.messageCount * USUAL_MESSAGE_BYTES },
      // Outside its home, only the name tells Kilo's database from OpenCode's.
      facts: basename(store.path).startsWith(KILO.backend) ? { ...facts, writtenBy: KILO.backend } : facts,
      body: () => ({ log: log(), grammar: grammarOf(dialect, facts.isSubagent ? "agent" : "person") }),
      title: () => title,
      status: () => commandStatus(dialect, log()),
      // The call closes the database.
      close: () => {},
    };
  }
}

/** A path names a session only while there is no other. */
function onlySessionIn(store: Store): string {
  const sessions = listSessions(store, {});
  const [only, rival] = sessions;
  if (only && !rival) return only.id;
  throw new Unreadable(`the database holds ${sessions.length} sessions; name one by its id`);
}

export const opencode: Reader = new DatabaseReader(OPENCODE);
export const kilo: Reader = new DatabaseReader(KILO);
