import { blockersOf, type Graph } from "./graph.js";
import { byUrgency, type Item } from "./item.js";

/** The unfinished items, each in one group, the most urgent first. */
export interface Standing {
  inProgress: Item[];
  ready: Item[];
  blocked: Item[];
}

export function standingOf(unfinished: readonly Item[], graph: Graph): Standing {
  const blockers = blockersOf(unfinished, graph);
  const items = unfinished.toSorted(byUrgency);
  const open = items.filter(({ status }) => status === "open");
  return {
    inProgress: items.filter(({ status }) => status === "in_progress"),
    ready: open.filter((item) => blockers(item).length === 0),
    blocked: open.filter((item) => blockers(item).length > 0),
  };
}
