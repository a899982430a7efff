import {
  abilitiesOf,
  chatSectionForPeople,
  composeLayers,
  joinLayers,
  obligationFor,
  primeBlock,
} from "@troupe/composer";
import { modelFor } from "@troupe/declarations";
import type { Prime, Prompt } from "../api/team.js";
import { boardPrime } from "../board/read.js";
import { memoryPrime } from "../memory/notes.js";
import { readGateway } from "../rules/registry.js";
import type { Call } from "../workspace/call.js";
import { liveCatalogue } from "./catalogue.js";
import { promptFacts } from "./prompt-facts.js";
import { catalogueFor, problemsOf, readTeam } from "./read.js";

export async function prime(call: Call, options: { persona?: string } = {}): Promise<Prime> {
  const { site, caller } = call;
  const handle = options.persona ?? (caller.kind === "session" ? caller.name : undefined);
  if (handle !== undefined) {
    return {
      text: primeBlock(promptFacts(site, await catalogueFor(call), handle)),
      diagnostics: [],
    };
  }
  const team = await readTeam(site);
  const sections = [await boardPrime(call), await memoryPrime(call)];
  return {
    text: joinLayers([...sections, { text: chatSectionForPeople(liveCatalogue(team), team.path) }]),
    diagnostics: await problemsOf(site, team, await readGateway(call)),
  };
}

export async function prompt(call: Call, handle: string): Promise<Prompt> {
  const catalogue = await catalogueFor(call);
  const facts = promptFacts(call.site, catalogue, handle);
  const { persona } = facts;
  const layers = [
    ...composeLayers(facts),
    { name: "obligation", text: obligationFor(persona, "<id>") },
  ];
  return {
    handle,
    model: modelFor(persona, catalogue.settings),
    tools: [...abilitiesOf(persona).tools],
    declarationHash: persona.declaration.hash,
    layers: layers.map((layer) => ({ ...layer, bytes: Buffer.byteLength(layer.text) })),
    text: joinLayers(layers),
  };
}
