import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { abilitiesOf, composeLayers, joinLayers, obligationFor } from "@troupe/composer";
import {
  bindingsOf,
  channelOf,
  modelOf,
  type Session,
  type State,
  termsOf,
  threadOf,
} from "@troupe/coordinator";
import type { McpToolListing } from "@troupe/runtime/mcp";
import type { Catalogue } from "../team/catalogue.js";
import { menuOf } from "../team/menu.js";
import { promptFacts } from "../team/prompt-facts.js";
import type { Site } from "../workspace/site.js";
import { writeWhole } from "../workspace/state-folder.js";

/** What a session is started with. It is made once and stays the same for the session's life. */
export interface SessionSpec {
  declarationHash: string;
  model: string;
  tools: string[];
  /** Added once, before the first request, if the persona names an MCP server. */
  mcpTools?: McpToolListing[];
  system: { layers: string; obligation?: string };
}

export function composeSpec(
  site: Site,
  catalogue: Catalogue,
  state: State,
  session: Session,
): SessionSpec {
  const thread = threadOf(state, session.thread);
  const model = modelOf(catalogue, state, session);
  if (session.role === "summary") {
    const { declaration, summary } = channelOf(catalogue, thread.to);
    const system = { layers: summary?.prompt ?? "" };
    return { declarationHash: declaration.hash, model, tools: [], system };
  }
  const { tasks, mayRework } = termsOf(state, catalogue, thread);
  const menu = menuOf(catalogue, bindingsOf(state, catalogue, session));
  const facts = { ...promptFacts(site, catalogue, session.persona), tasks, menu };
  const { persona } = facts;
  return {
    declarationHash: persona.declaration.hash,
    model,
    tools: [...abilitiesOf(persona).tools],
    system: {
      layers: joinLayers(composeLayers(facts)),
      obligation: obligationFor(persona, thread.id, mayRework),
    },
  };
}

/** Leaves a copy for people to read and compare. The engine never reads it back. */
export function logSpec({ files }: Site, session: Session, { system, ...spec }: SessionSpec): void {
  const { id, persona, thread } = session;
  const prompt = [system.layers, system.obligation].filter(Boolean).join("\n\n");
  if (!existsSync(files.agentLogs)) mkdirSync(files.agentLogs, { recursive: true, mode: 0o700 });
  writeWhole(
    join(files.agentLogs, `${id}.spec.json`),
    `${JSON.stringify({ session: id, persona, thread, ...spec, prompt }, null, 2)}\n`,
  );
}
