export { type BoardCommand, decideOnBoard } from "./decide.js";
export { checkedFields } from "./fields.js";
export { blockersOf, type Graph } from "./graph.js";
export { byUrgency, ID_PREFIX, type Item, itemIdFor, type Status } from "./item.js";
export { type BoardFact, type ItemRecord, itemOf, mergeItem } from "./merge.js";
export { ITEMS_REF, itemsReferredTo } from "./refs.js";
export { boardSection } from "./section.js";
export { type Standing, standingOf } from "./standing.js";
