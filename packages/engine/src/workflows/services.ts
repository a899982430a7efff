export { audit } from "./audit.js";
export { get, list } from "./look.js";
export { read, start, submit } from "./move.js";
