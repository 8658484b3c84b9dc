// What `searchSessions` loads when it is first called.
export { prepare } from "./question";
export { isRuledOut, searchSession } from "./search-session";
