// What `sumUsage` loads when it is first called.
export { Counter } from "./counter";
export { Ledger } from "./ledger";
export { sourcesOfAll, sourcesOfOne } from "./sources";
