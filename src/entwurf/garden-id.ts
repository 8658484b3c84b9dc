/** entwurf's id of a session: local time, then six random hex digits. */
export const GARDEN_ID: RegExp = /^\d{8}T\d{6}-[0-9a-f]{6}$/;
