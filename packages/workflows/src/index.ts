export { type Command, decide, type Report, start } from "./decide.js";
export { type Definition, ruleOf } from "./definition.js";
export type { Decision } from "./draft.js";
export { owedEffects, type WorkflowEffect } from "./effects.js";
export { explain } from "./explain.js";
export type { Author, Execution, Instance, Refusal, Task, WorkflowFact } from "./instance.js";
export { present } from "./present.js";
export { compiled, conforming, schemaFault } from "./schemas.js";
