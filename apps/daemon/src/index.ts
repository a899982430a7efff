export { runDaemon } from "./run.js";
