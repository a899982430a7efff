import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { composeLayers, joinLayers, obligationFor } from "@troupe/composer";
import type { Session } from "@troupe/coordinator";
import { modelFor } from "@troupe/declarations";
import { offeredTools } from "@troupe/permissions";
import type { Catalogue } from "../team/catalogue.js";
import { promptFacts } from "../team/prompt-facts.js";
import type { Site } from "../workspace/site.js";
import { writeWhole } from "../workspace/state-folder.js";

/** What a session is started with. It is made once and stays the same for the session's life. */
export interface SessionSpec {
  declarationHash: string;
  model: string;
  tools: string[];
  system: { layers: string; obligation: string };
}

export function composeSpec(site: Site, catalogue: Catalogue, session: Session): SessionSpec {
  const facts = promptFacts(site, catalogue, session.persona);
  const { persona } = facts;
  return {
    declarationHash: persona.declaration.hash,
    model: modelFor(persona, catalogue.settings),
    tools: offeredTools({ rules: persona.tools, mode: persona.permissions }),
    system: {
      layers: joinLayers(composeLayers(facts)),
      obligation: obligationFor(persona, session.thread),
    },
  };
}

/** Leaves a copy for people to read and compare. The engine never reads it back. */
export function logSpec({ files }: Site, session: Session, { system, ...spec }: SessionSpec): void {
  const { id, persona, thread } = session;
  const prompt = `${system.layers}\n\n${system.obligation}`;
  mkdirSync(files.agentLogs, { recursive: true, mode: 0o700 });
  writeWhole(
    join(files.agentLogs, `${id}.spec.json`),
    `${JSON.stringify({ session: id, persona, thread, ...spec, prompt }, null, 2)}\n`,
  );
}
