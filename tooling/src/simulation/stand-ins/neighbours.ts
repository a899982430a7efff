import type { SimulatedSite } from "../world/site.js";

export const openNeighbour = (site: SimulatedSite, name: string) => site.neighbour(name);

export async function visit<T>(
  site: SimulatedSite,
  name: string,
  work: (there: SimulatedSite) => T,
) {
  return work(site.neighbour(name));
}

export const attend = (there: SimulatedSite) => there.workspace.linkFor(there).attend();
