// What a runtime needs that the engine puts together itself. It does not load the model's SDK.
export { closeOpenCalls } from "./open-calls.js";
export { recollect } from "./recollection.js";
export { openToolbox, type Toolbox } from "./tools/open-toolbox.js";
