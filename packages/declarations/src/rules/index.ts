export type { Workflow } from "../workflows/workflow.js";
export type { Gateway } from "./gateway.js";
export { hashFile } from "./hash-file.js";
export { subjectHint, unknownSubject } from "./links.js";
export { loadGateway } from "./load-gateway.js";
export { lookUp } from "./names.js";
export type { Rule, RuleGuard } from "./rule.js";
export { VERBS } from "./vocabulary.js";
