export type { Access, BuiltInTool } from "./access.js";
export { checkFile } from "./check-file.js";
export { checkShell } from "./check-shell.js";
export { grantsExtraTool, namedServers } from "./extra-tools.js";
export { offeredTools } from "./grants.js";
export { holds, type Place } from "./guards/holds.js";
export { shownSubject, soleCommand } from "./sole-command.js";
export type { Refusal, Verdict } from "./verdict.js";
