export { COMMANDS, PROGRAMS, TOPICS } from "./commands/index.js";
