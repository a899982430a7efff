export { abilitiesOf } from "./abilities.js";
export { chatSectionForPeople } from "./chat.js";
export { composeDelivery } from "./delivery.js";
export { gatewayTexts } from "./gateway-texts.js";
export { primeBlock } from "./prime.js";
export {
  assignment,
  composeLayers,
  joinLayers,
  type Menu,
  obligationFor,
  type PromptFacts,
} from "./prompt.js";
export { briefing, report, summaryInput } from "./rounds.js";
export { heldCall, heldEnding, heldReply, menuSection, shownRule, undecidedCall } from "./rules.js";
export { reminder, substitution } from "./silence.js";
export { toolTexts } from "./tool-texts.js";
