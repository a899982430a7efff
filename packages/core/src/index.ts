export { type Clock, systemClock } from "./clock.js";
export { type Diagnostic, formatDiagnostic, throwOnErrors } from "./diagnostics.js";
export { formatDuration, parseDuration } from "./duration.js";
export { type ErrorKind, errorCode, errorMessage, TroupeError, type Warning } from "./errors.js";
export { sha256 } from "./hash.js";
export { type IdKind, type Ids, randomIds } from "./ids.js";
export { nearest } from "./nearest.js";
export { BUILT_IN_TOOLS } from "./tools.js";
export { addUsage, NO_USAGE, type Usage } from "./usage.js";
