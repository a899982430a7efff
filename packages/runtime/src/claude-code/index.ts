export { claudeCodeRuntime } from "./claude-code-runtime.js";
export { loadSdk } from "./sdk.js";
