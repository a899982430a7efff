export { type Diagnostic, TroupeError, type Usage, type Warning } from "@troupe/core";
export type * from "./api/board.js";
export type * from "./api/chat.js";
export type * from "./api/memory.js";
export type * from "./api/team.js";
export type * from "./api/workspace.js";
export { openWorkspace } from "./open.js";
