export type { Place } from "./access/check-command.js";
export { checkAddress, checkHost } from "./access/check-fetch.js";
export { checkFile, governsPersonas } from "./access/check-file.js";
export { checkShell } from "./access/check-shell.js";
export { deniedFiles } from "./access/denied-files.js";
export { deniedPaths, ruleAgainstTool } from "./access/deny-rules.js";
export {
  type Access,
  type BuiltInTool,
  furtherTools,
  type Grant,
  grantsExtraTool,
  namedServers,
  offeredTools,
  readsBackground,
} from "./access/grants.js";
export type { Refusal, Verdict } from "./access/verdict.js";
export { holds } from "./guards/holds.js";
export type { CallLocation } from "./guards/holds-path.js";
export { plainCommands, shownSubject, soleCommand } from "./shell/sole-command.js";
