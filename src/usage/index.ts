// What `sumUsage` loads when it is first called.
export { Counter } from "./counter";
export { usageJob } from "./job";
export { Ledger } from "./ledger";
export { sourcesOfAll, sourcesOfOne } from "./sources";
