export {
  type Catalogue,
  frozenRule,
  type LiveCatalogue,
  liveCatalogue,
  menuOf,
  skillsOf,
  userLevelOf,
} from "./catalogue/catalogue.js";
export {
  conventionsProblems,
  gatherConventions,
  migratedConventions,
  readConventions,
} from "./catalogue/conventions.js";
export { dailyBudgetOf } from "./catalogue/daily-budget.js";
export {
  catalogueOf,
  catalogueOfState,
  frozenCatalogue,
  frozenVersion,
} from "./catalogue/frozen.js";
export { lackedBy, offerOf, sessionNeedsModel, targetNeedsModel } from "./catalogue/needs.js";
export {
  type Declarations,
  readGateway,
  readSettings,
  readTeam,
  validOutline,
  validTeam,
  withRules,
} from "./catalogue/read.js";
export { NO_RULES, ruleProblems } from "./catalogue/rulebook.js";
export { type DaemonState, daemonState, type WorkspaceState } from "./host-link/daemon-state.js";
export type { HandedEnvironment } from "./host-link/environment.js";
export {
  anonymous,
  chooseEnvironment,
  differingVariables,
  handedEnvironment,
} from "./host-link/environment.js";
export type { EffectOf, Grace, Handler, Handlers, Task } from "./host-link/handlers.js";
export {
  backgroundLauncher,
  inProcessLauncher,
  type Serving,
} from "./host-link/launchers.js";
export {
  type HostLink,
  type HostState,
  type Launcher,
  type LocalHost,
  linkToHost,
  type Nudge,
  nudge,
  type Obstacle,
  type Supplies,
} from "./host-link/link.js";
export { type OpenWorkspace, workspaceAt } from "./open-workspace.js";
export {
  actingAs,
  type Caller,
  checkPerson,
  identify,
  partyOf,
  sessionCaller,
} from "./operations/caller.js";
export {
  dispatch,
  operationChange,
  passLeaseOn,
  readFrozenRule,
  type Subject,
} from "./operations/dispatch.js";
export {
  findThread,
  isUntrusted,
  operationMeant,
  operationOfSession,
  ownedElsewhere,
  ownerOf,
  runsElsewhere,
} from "./operations/find.js";
export { aheadOf, type Line, workingCopyLine } from "./operations/line.js";
export { endPause, pauseOf } from "./operations/paused.js";
export { editItem } from "./operations/run-items.js";
export { dailyBudgetStop, sharedBudgetStop } from "./operations/shared-budgets.js";
export { explainFailure, hostExitCode } from "./places/failures.js";
export {
  machineHome,
  serviceFiles,
  serviceInstance,
  stateVolume,
  userFolder,
} from "./places/home.js";
export { listen, notify, waitForHangUp } from "./places/socket.js";
export {
  locateWorkspace,
  preparePrivateFolder,
  prepareStateFolder,
  repositoryTop,
  type StateFiles,
  stateFiles,
  writeWhole,
} from "./places/state-folder.js";
export { envFilesIn } from "./secrets/env-files.js";
export { maskKeys, secretsOf } from "./secrets/secrets-of.js";
export { type Change, commit, commitFact, rehearse } from "./storage/commit.js";
export { type SessionSpec, Storage, type Store } from "./storage/storage.js";
