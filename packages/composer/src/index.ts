export { chatSectionForPeople } from "./chat.js";
export { composeDelivery } from "./delivery.js";
export {
  composeLayers,
  joinLayers,
  obligationFor,
  type PromptFacts,
  primeBlock,
} from "./prompt.js";
export { reminder, substitution } from "./silence.js";
export { toolTexts } from "./tool-texts.js";
