import type { Trace } from "../../index";
import { headline, legend } from "./headline";
import { rowLines } from "./rows";
import type { Screen } from "./screen";
import { faults } from "./words";

/** `trace`: the parent, and a branch for each child and each unanswered launch. */
export function traceReport({ parent, children, unanswered, diagnostics }: Trace, screen: Screen): string {
  const [branch, last] = screen.isPlain ? ["|- ", "`- "] : ["├─ ", "└─ "];
  const rows = [parent, ...children.map((child) => ({ ...child, verbs: [] }))];
  const [top, ...below] = rowLines(rows, screen, branch.length, { hasVerbs: true, isOneLine: true });
  const leaves = [...below, ...unanswered.map(({ nonce }) => `${screen.paint("yellow", "unanswered")} ${nonce}`)];
  const tree = leaves.map((line, index) => screen.paint("dim", index === leaves.length - 1 ? last : branch) + line);
  const none =
    parent.identity === "verified" ? "No children." : "The transcript is not verified, so it was not searched.";
  return [
    ...(screen.columns ? [headline(rows, 0, screen)] : []),
    `   ${top}`,
    ...(tree.length ? tree : [none]),
    ...legend(rows, screen),
    ...faults(screen, diagnostics, []),
  ].join("\n");
}
