export { builtInRuntime } from "./built-in-runtime.js";
export { endLeftoverGroup, type ProcessGroup } from "./process-group.js";
export { Shell } from "./shell/shell.js";
export type { ResponseBlock, TranscriptEntry } from "./transcript.js";
export type { ExtraTool, Runtime, ToolCall, ToolResult, Turn, TurnOutcome } from "./turn.js";
