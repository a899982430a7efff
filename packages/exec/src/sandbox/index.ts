export { inNewFolder, privateFolder, removeFolder } from "./private-folder.js";
export { isWithin, type Rule, realPath } from "./rules.js";
export type { Enclosed } from "./sandbox.js";
export { SandboxedShell } from "./sandboxed-shell.js";
export { checkSandbox, hasMounts, sandboxName } from "./system.js";
