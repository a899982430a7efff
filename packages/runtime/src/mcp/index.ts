export { McpConnection } from "./connection.js";
export type { McpToolListing } from "./tool-list.js";
