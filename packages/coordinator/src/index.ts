export { checkAgent } from "./agents.js";
export { sessionOfApproval } from "./approvals.js";
export { DAY_MS, dailyBudgetReached } from "./budgets/daily.js";
export { checkAmounts } from "./budgets/raise.js";
export { whyUnpriced } from "./budgets/stop.js";
export { type Catalogue, channelOf, findPersona } from "./catalogue/catalogue.js";
export { wantsWorktree } from "./catalogue/steps.js";
export { modelOf, stepsAround, type Terms, termsOf } from "./catalogue/terms.js";
export { type Decision, decide } from "./decide.js";
export type { Command, FinishJob, Order, ReportedWork } from "./decision/commands.js";
export type { Context } from "./decision/draft.js";
export { type Effect, type EffectChanges, pendingEffects } from "./effects.js";
export { evolve } from "./facts/evolve.js";
export { type Fact, memberOf } from "./facts/facts.js";
export { commissionOf } from "./rounds/briefing.js";
export { answersOf } from "./rounds/finish.js";
export {
  awaitsLanding,
  type CheckStep,
  isCheckedOn,
  standingChecks,
} from "./rounds/jobs.js";
export { isUnanswered, obstaclesToLanding, resultOf } from "./rounds/result.js";
export { shortestSilence } from "./rounds/time-outs.js";
export { bindingsOf, mergeBindings, unreadSubjects } from "./rules.js";
export { addCosts, inDollars } from "./state/accounts.js";
export {
  type BorderState,
  borderOf,
  borderStateOf,
  isUnderWay,
  nextPassage,
  type Passage,
  parseAddress,
  SILENCE_MS,
  waitsForOtherSide,
} from "./state/border.js";
export { handedBack, memberThreadsOf, ofLastStep } from "./state/members.js";
export {
  awaitingApproval,
  busySessions,
  busySessionsIn,
  cannotBeWoken,
  childrenOf,
  interruptedSessions,
  isOpenedBy,
  NEEDS_APPROVAL,
  needsDecision,
  outstandingOf,
  pathToRoot,
  rootOf,
  sessionOf,
  threadOf,
  treeOf,
} from "./state/queries.js";
export { RecordMap } from "./state/record-map.js";
export type {
  Cause,
  Ending,
  InboxItem,
  Message,
  MessageKind,
  Operation,
  OutageWait,
  Party,
  Session,
  State,
  Thread,
} from "./state/state.js";
export type { Check, WorktreeState } from "./state/worktree.js";
export { exclusiveTurnOf } from "./threads/lease.js";
export { checkBody } from "./threads/open.js";
export { isSaved } from "./threads/worktree.js";
export { mayRequest } from "./turns.js";
export { mayReadTranscript, type Visibility, visibilityOf } from "./visibility.js";
