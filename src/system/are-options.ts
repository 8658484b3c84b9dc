import { optionsFault } from "./options-schema";

/** The build replaces this module with code generated from the schema, so that a sound call never loads zod. */
export function areOptions(value: unknown): boolean {
  return optionsFault(value) === null;
}
