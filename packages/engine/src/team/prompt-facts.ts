import type { PromptFacts } from "@troupe/composer";
import { findPersona, mergeBindings } from "@troupe/coordinator";
import type { Persona } from "@troupe/declarations";
import { readStanding } from "../board/read.js";
import type { Site } from "../workspace/site.js";
import type { Catalogue } from "./catalogue.js";
import { readConventions } from "./conventions.js";
import { menuOf } from "./menu.js";

/** Reads what a persona's prompt is made from. */
export function promptFacts(site: Site, catalogue: Catalogue, handle: string): PromptFacts {
  const persona = findPersona(catalogue, handle) as Persona;
  return {
    persona,
    team: catalogue,
    root: site.root,
    menu: menuOf(catalogue, mergeBindings([{ guards: catalogue.guards }, persona])),
    conventions: persona.claudeMd === "inherit" ? readConventions(site.root) : undefined,
    board: persona.prime.flow ? readStanding(site) : undefined,
    neighbours: site.store.trust.all().flatMap(({ kind, id }) => (kind === "workspace" ? id : [])),
    memories: site.store.memories.all(),
  };
}
