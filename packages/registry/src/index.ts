export { type RuleVersion, unacknowledged } from "./acknowledgement.js";
