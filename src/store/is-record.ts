import { type Citizen, recordFault } from "./record-schema";

/** The build replaces this module with code generated from the schema, so that a healthy store never loads zod. */
export function isRecord(value: unknown): value is Citizen {
  return recordFault(value) === null;
}
