export { COMMANDS, PROGRAMS, TOPICS } from "./commands/index.js";
export type { Context } from "./shell/context.js";
export { main } from "./shell/main.js";
