export { abilitiesOf } from "./abilities.js";
export { briefing } from "./briefing.js";
export { chatSectionForPeople } from "./chat.js";
export { afterCompaction, compactionTexts, type RecordItem } from "./compaction.js";
export { composeDelivery } from "./delivery.js";
export { gatewayTexts } from "./gateway-texts.js";
export { primeBlock } from "./prime.js";
export {
  assignment,
  composeLayers,
  conventionsLeftOut,
  joinLayers,
  type Menu,
  obligationFor,
  type PromptFacts,
  standingTerms,
} from "./prompt.js";
export { report, summaryInput } from "./report.js";
export { heldCall, heldEnding, heldReply, menuSection, shownRule, undecidedCall } from "./rules.js";
export { type Recollection, runtimeTexts } from "./runtime-texts.js";
export { reminder, substitution, turnedAway } from "./silence.js";
export { toolTexts } from "./tool-texts.js";
