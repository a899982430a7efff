export {
  allMembersOf,
  type Channel,
  channelsFor,
  type Job,
  type Precondition,
  type Step,
} from "./domain/channel.js";
export { modelUses } from "./domain/model-uses.js";
export { NOTIFY_EVENTS, type Notify } from "./domain/notify.js";
export {
  type Addressable,
  admits,
  type Budget,
  type Persona,
  type Profile,
  reportsTokens,
  runtimeKind,
  type Stage,
} from "./domain/persona.js";
export { costOf, priceOf } from "./domain/prices.js";
export type { Rule, RuleBindings, RuleGuard } from "./domain/rule.js";
export { type Sandbox, type SandboxSettings, sandboxFor } from "./domain/sandbox.js";
export {
  DEFAULT_SETTINGS,
  DEFAULT_STAGE,
  type McpServer,
  modelFor,
  type Settings,
  speaksAcp,
  summaryModelFor,
} from "./domain/settings.js";
export { SKILL_TOOL, type Skill, type SkillHead, skillName } from "./domain/skill.js";
export {
  actionsOf,
  type Comparison,
  type Connection,
  type Evidence,
  type Executor,
  type JsonSchema,
  type Operand,
  type ParallelWork,
  type PassingFault,
  type Reliability,
  type RestWork,
  subjectsOf,
  type Transition,
  type Value,
  VERIFY_OUT,
  type Workflow,
  type WorkflowGuard,
  type WorkflowState,
} from "./domain/workflow.js";
export { MAY_BE_FORGED, type ParseCache, settlingMs } from "./files/parse-cache.js";
export { migrateFolder } from "./migrate/migrate-folder.js";
export { loadDailyBudget, loadSettings } from "./settings/load-settings.js";
export { loadTeam, outlineTeam, type Team, type TeamOutline } from "./team/load-team.js";
export { unenforceableGuards } from "./team/unenforceable.js";
export { PLACEHOLDER, parsePath } from "./workflows/expression.js";
