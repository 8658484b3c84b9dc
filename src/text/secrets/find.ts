import { assignmentRules } from "./assignments";
import { commandRules } from "./commands";
import type { Span } from "./rule";
import { Scanner } from "./scan";
import { tokenRules } from "./tokens";
import { webRules } from "./web";

let scanner: Scanner | undefined;

/** Where a text holds secrets, in order and apart. */
export function findSecrets(text: string): Span[] {
  scanner ??= new Scanner([...assignmentRules(), ...commandRules(), ...webRules(), ...tokenRules()]);
  return scanner.secretsIn(text);
}
