export { type Clock, pause, pauseUntil, systemClock } from "./clock.js";
export { age, formatDuration, parseDuration } from "./duration.js";
export {
  type Diagnostic,
  type ErrorKind,
  errorCode,
  errorMessage,
  formatDiagnostic,
  TroupeError,
  throwOnErrors,
  type Warning,
} from "./errors.js";
export { type IdKind, type Ids, randomIds, sha256 } from "./ids.js";
export { lazyField } from "./lazy-field.js";
export { Masker, type Secrets, secretsFrom } from "./masker.js";
export { onceEach } from "./once-each.js";
export {
  EFFORTS,
  type Effort,
  keyVariablesOf,
  type Provider,
  type Route,
  routeOf,
} from "./providers.js";
export {
  looksSecret,
  maskOf,
  masksIn,
  type Secret,
  secretsAmong,
  type TextFilter,
} from "./secrets.js";
export {
  count,
  escapeControls,
  formatAmount,
  formatUsd,
  nearest,
  oneLine,
  timeText,
  withoutSecrets,
} from "./text.js";
export { appName, BUILT_IN_TOOLS, isAppName, mcpName, parseMcpName } from "./tool-names.js";
export { addUsage, inputOf, NO_USAGE, tokensIn, type Usage } from "./usage.js";
