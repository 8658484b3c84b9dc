/**
 * `import { fits } from "./x-schema?precompiled"` is plain code that the build generates from that module's export
 * named `schema` (scripts/precompile.mts). It loads neither the module nor zod.
 */
declare module "*?precompiled" {
  /** Whether the schema accepts the value. */
  export function fits(value: unknown): boolean;
}
