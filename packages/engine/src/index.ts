export {
  type Diagnostic,
  type ErrorKind,
  TroupeError,
  type Usage,
  type Warning,
} from "@troupe/core";
export type * from "./api/app.js";
export type * from "./api/board.js";
export type * from "./api/chat.js";
export type * from "./api/doctor.js";
export type * from "./api/events.js";
export type * from "./api/hooks.js";
export type * from "./api/machines.js";
export type * from "./api/memory.js";
export type * from "./api/rules.js";
export type * from "./api/setup.js";
export type * from "./api/team.js";
export type * from "./api/tools.js";
export type * from "./api/trust.js";
export type * from "./api/usage.js";
export type * from "./api/workflows.js";
export type * from "./api/workspace.js";
export { defineTool } from "./app/define-tool.js";
export { openWorkspace } from "./open.js";
