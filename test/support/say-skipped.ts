import { hasSqlite } from "../../src/system/node-sqlite";

export function teardown(): void {
  if (hasSqlite()) return;
  console.log(`Skipped on ${process.version}: the tests that read OpenCode and Kilo databases, which need Node 22.15.`);
}
