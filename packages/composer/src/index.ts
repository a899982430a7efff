export { chatSectionForPeople } from "./chat.js";
export { composeDelivery } from "./delivery.js";
export { primeBlock } from "./prime.js";
export {
  composeLayers,
  joinLayers,
  obligationFor,
  type PromptFacts,
} from "./prompt.js";
export { reminder, substitution } from "./silence.js";
export { toolTexts } from "./tool-texts.js";
