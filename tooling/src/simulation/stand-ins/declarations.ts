import type { SimulatedSite } from "../world/site.js";

export const soundTeam = async ({ workspace }: SimulatedSite) => workspace.declared.team;

export const withRules = async ({ site }: { site: SimulatedSite }) =>
  site.workspace.declared.catalogue;
