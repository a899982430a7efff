export type { ChildOptions, Environment, GroupRecord } from "./process/child.js";
export { runCommand } from "./process/command.js";
export { runFinishing, waitForFinishing } from "./process/finishing.js";
export type { Finished } from "./process/launcher.js";
export {
  gitOutput,
  gitOutputLater,
  programFile,
  runToSuccess,
  startDetached,
} from "./process/own-programs.js";
export { endLeftoverGroup, type ProcessGroup } from "./process/process-group.js";
export { Program } from "./process/program.js";
export {
  type OnText,
  type Ran,
  Shell,
  type ShellEnding,
  type ShellOptions,
  singleQuoted,
} from "./process/shell.js";
export { isWritable } from "./process/writable.js";
export { forgeryCheck } from "./sandbox/unmounted.js";
