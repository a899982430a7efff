export { commandRuntime } from "./command-runtime.js";
