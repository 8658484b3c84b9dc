import type { ProcessRules } from "../../evidence/rules";

/** pi keeps no descriptor, lock or pid file, and its title erases its arguments. */
export const piProcesses: ProcessRules = {
  names: ["pi", "pi-rpc", "@earendil-works/pi-coding-agent", "@mariozechner/pi-coding-agent"],
};
