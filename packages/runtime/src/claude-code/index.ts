export { claudeCodeRuntime } from "./claude-code-runtime.js";
