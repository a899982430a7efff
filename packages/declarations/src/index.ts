export { type Budget, priceOf } from "./budgets/budget.js";
export { type Channel, castOf, channelsFor, type Precondition, type Step } from "./channel.js";
export type { ParseCache } from "./files/load-file.js";
export { migrateFolder } from "./migrate.js";
export {
  type Addressable,
  admits,
  type Persona,
  type Profile,
  type Stage,
} from "./persona.js";
export type { Rule, RuleBindings, RuleGuard } from "./rules/rule.js";
export { type McpServer, reportsTokens, runtimeKind } from "./runtimes/runtime.js";
export { unenforceableGuards } from "./runtimes/unenforceable.js";
export {
  DEFAULT_SETTINGS,
  DEFAULT_STAGE,
  modelFor,
  type Settings,
  summaryModelFor,
} from "./settings.js";
export { loadTeam, type Team } from "./team.js";
export { parsePath } from "./workflows/expression.js";
export {
  type Comparison,
  type Connection,
  type Executor,
  type JsonSchema,
  type Operand,
  type OutputValue,
  subjectsOf,
  type Transition,
  type Workflow,
  type WorkflowGuard,
  type WorkflowState,
} from "./workflows/workflow.js";
