import { projectFilter } from "../catalog/project";
import type { Job } from "../catalog/runner";
import { withSession } from "../format/open";
import type { Session, SessionFacts } from "../format/reader";
import type { Tally } from "../format/usage";
import { MALFORMED, OVERSIZED } from "../source/json";
import { MAX_LINE_BYTES, TooLarge } from "../system/limits";
import type { CallScope } from "../system/scope";
import { type RequestList, RequestWriter } from "./request-list";

interface Settings {
  readonly earliestMs: number;
  readonly project: string | undefined;
}

/** What one session spent. */
export interface Spending {
  readonly backend: string;
  readonly facts: Pick<SessionFacts, "nativeId" | "cwd" | "parent">;
  /** `null` where its harness records no tokens. */
  readonly requests: RequestList | null;
}

/** Reads a session's requests since a time. Gives `null` for one that cannot be read, or is of another project. */
export const usageJob: Job<Settings, Spending | null> = {
  name: "usage",
  start({ earliestMs, project }, scope) {
    const inProject = projectFilter(project, scope.system);
    const read = async (session: Session): Promise<Spending | null> => {
      const { nativeId, cwd, parent, writtenBy } = session.facts;
      // A subagent is in its parent's project, wherever it ran.
      if (!inProject(cwd) && parent?.evidence !== "subagent") return null;
      const requests = await requestsOf(session, earliestMs, scope);
      return { backend: writtenBy ?? session.reader.backend, facts: { nativeId, cwd, parent }, requests };
    };
    return async (source) => (await withSession([source.reader], source, scope, read)).unwrapOr(null);
  },
};

async function requestsOf(session: Session, earliestMs: number, scope: CallScope): Promise<RequestList | null> {
  const { reader, path, stat } = session;
  if (!reader.usage) return null;
  const writer = new RequestWriter();
  const tally: Tally = {
    count(request) {
      const hasTokens = request.input + request.output + request.cacheRead + request.cacheWrite > 0;
      const atMs = request.atMs ?? stat.modifiedMs;
      if (hasTokens && atMs >= earliestMs) writer.add(request, atMs);
      return hasTokens;
    },
    read({ entry }) {
      if (entry === OVERSIZED) scope.reportThrown(path, new TooLarge("a line", MAX_LINE_BYTES));
      if (entry === MALFORMED) scope.report("malformed-line", path, "passed over a line that is not JSON");
      return entry;
    },
  };
  await (await scope.once(`${reader.backend} usage`, reader.usage)).countUsage(session, tally, scope);
  return writer.list;
}
