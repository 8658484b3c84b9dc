/**
 * What `sumUsage` can group by.
 * @public
 */
export const GROUPINGS = ["day", "session", "project", "model", "backend"] as const;

/**
 * One of `GROUPINGS`.
 * @public
 */
export type Grouping = (typeof GROUPINGS)[number];
