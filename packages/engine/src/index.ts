export { type Diagnostic, TroupeError, type Usage, type Warning } from "@troupe/core";
export type * from "./api.js";
export { openWorkspace } from "./open.js";
