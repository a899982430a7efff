export type { ChangeSoFar } from "./messages/change.js";
export { afterCompaction, compactionTexts, type RecordItem } from "./messages/compaction.js";
export { composeDelivery, type References } from "./messages/delivery.js";
export { steeringText } from "./messages/message.js";
export { commissionClosed, noAnswerEscalation, reminder } from "./messages/no-answer.js";
export { afterPruning } from "./messages/pruned.js";
export { chatSectionForPeople } from "./prompt/chat.js";
export {
  composeLayers,
  conventionsLeftOut,
  joinLayers,
  layeredPrompt,
  type PromptFacts,
} from "./prompt/layers.js";
export type { Menu } from "./prompt/menu.js";
export { assignment, currentTerms, obligationFor } from "./prompt/obligation.js";
export { abilitiesOf } from "./prompt/persona.js";
export { primeBlock } from "./prompt/prime.js";
export type { Situation } from "./prompt/situation.js";
export { movedNotice, situationText } from "./prompt/situation.js";
export { conventionsFrom, skillTexts } from "./prompt/skills.js";
export { briefing, replyToQuestion } from "./rounds/briefing.js";
export { type CommandOutcome, jobTexts, noWorktree } from "./rounds/jobs.js";
export { report, summaryInput } from "./rounds/report.js";
export { forPeople } from "./text/for-people.js";
export { gatewayTexts } from "./tools/gateway-texts.js";
export {
  approvalTexts,
  heldCall,
  heldEnding,
  heldReply,
  shownRule,
  undecidedCall,
} from "./tools/held-calls.js";
export { mcpTexts } from "./tools/mcp-texts.js";
export { mediaTexts } from "./tools/media-texts.js";
export { type HistoryEntry, runtimeTexts } from "./tools/runtime-texts.js";
export { sandboxTexts } from "./tools/sandbox-texts.js";
export { toolTexts } from "./tools/tool-texts.js";
