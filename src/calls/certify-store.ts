import type { ResultAsync } from "neverthrow";
import { type Certification, certify, type StoreFailure } from "../entwurf/certify";
import { type CallFailure, type CallOptions, call } from "./call";

/**
 * Reads entwurf's record store by its owner's rules. Nothing is repaired, and no winner is picked among duplicates.
 * A missing store is empty.
 * @public
 */
export function certifyStore(options: CallOptions = {}): ResultAsync<Certification, StoreFailure | CallFailure> {
  return call({ options }, ({ scope }) => certify(scope));
}
