import { basename, join } from "node:path";
import { tieOfMarker } from "../../evidence/markers";
import type { ProcessRules, Tie } from "../../evidence/rules";
import { filesInOptional } from "../../source/folders";
import { parseEntry } from "../../source/json";
import { agentAt, sessionFolders } from "./folder";

/** `presence/PID-*.json` is there while a session is open, in whatever program. It outlives a SIGKILL. */
export const kimiProcesses: ProcessRules = {
  names: ["kimi", "kimi-code", "@moonshot-ai/kimi-code"],
  async ties(home, witness) {
    const { scope } = witness;
    const ties: Tie[] = [];
    await scope.each(sessionFolders(home, scope), async (folder) => {
      for (const path of filesInOptional(scope, join(folder, "presence"), /^\d+-.*\.json$/)) {
        const tie = await tieOfMarker(path, parseEntry(scope.readText(path)), basename(folder), witness);
        if (tie) ties.push(tie);
      }
    });
    return ties;
  },
  hostIn(path) {
    const agent = agentAt(path);
    return agent && basename(agent.folder);
  },
  marksAll: () => true,
};
