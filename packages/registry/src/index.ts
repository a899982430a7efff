export { type RuleVersion, unacknowledged } from "./acknowledgement.js";
export { type Registry, registryOf } from "./registry.js";
export {
  documentsOf,
  type Hit,
  ITEM_KINDS,
  type Item,
  type Query,
  type SearchDocument,
  type SearchIndex,
} from "./search.js";
