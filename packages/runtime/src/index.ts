export { Backoffs } from "./turn/backoff.js";
export { closeOpenCalls } from "./turn/exchanges.js";
export { historyOf } from "./turn/history.js";
export {
  type InputEntry,
  type ResultEntry,
  readEntry,
  type TranscriptEntry,
} from "./turn/transcript.js";
export {
  type ExtraTool,
  type Runtime,
  type SendRequest,
  type StoredCall,
  type ToolCall,
  type ToolResult,
  type Turn,
  type TurnMonitor,
  type TurnOutcome,
  wholePrompt,
} from "./turn/turn.js";
