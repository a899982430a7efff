// The types of the public API that the services implement. Every name here is published.
export type * from "./board/api.js";
export type { Once } from "./calls/once.js";
export type * from "./chat/api.js";
export type * from "./doctor/api.js";
export type * from "./events/api.js";
export type * from "./hooks/api.js";
export type * from "./memory/api.js";
export type * from "./notify/api.js";
export type * from "./prune/api.js";
export type * from "./rules/api.js";
export type * from "./schedules/api.js";
export type * from "./setup/api.js";
export type * from "./sharing/api.js";
export type * from "./team/api.js";
export type * from "./tests/api.js";
export type * from "./usage/api.js";
export type * from "./work/api.js";
export type * from "./workflows/api.js";
