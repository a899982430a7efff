import { writeFileSync } from "node:fs";

import type { Situation } from "@troupe/composer";
import { abilitiesOf, joinLayers, layeredPrompt, obligationFor } from "@troupe/composer";
import {
  bindingsOf,
  channelOf,
  modelOf,
  type Session,
  type State,
  termsOf,
  threadOf,
} from "@troupe/coordinator";
import { wholePrompt } from "@troupe/runtime";
import { type PromptSources, promptFacts, situationNow } from "@troupe/services";
import {
  type Catalogue,
  menuOf,
  preparePrivateFolder,
  prepareStateFolder,
  type SessionSpec,
  type StateFiles,
} from "@troupe/workspace";

export function composeSpec(
  sources: PromptSources,
  catalogue: Catalogue,
  state: State,
  session: Session,
  git: Situation["git"],
  mask: (text: string) => string,
): SessionSpec {
  const thread = threadOf(state, session.thread);
  const model = modelOf(catalogue, state, session);
  if (session.role === "summary") {
    const { declaration, summary } = channelOf(catalogue, thread.to);
    const system = { layers: mask(summary?.prompt ?? "") };
    return { declarationHash: declaration.hash, model, tools: [], system };
  }
  const { tasks, ...terms } = termsOf(state, catalogue, thread);
  const menu = menuOf(catalogue, bindingsOf(state, catalogue, session));
  const facts = { tasks, ...promptFacts(sources, catalogue, session.persona), menu };
  const { persona } = facts;
  return {
    declarationHash: persona.declaration.hash,
    model,
    tools: [...abilitiesOf(persona).tools],
    system: {
      layers: mask(layeredPrompt(facts)),
      obligation: joinLayers([
        { text: mask(situationNow(sources.storage, git)) },
        { text: obligationFor(persona, thread.id, terms) },
      ]),
    },
    root: sources.workingCopy,
  };
}

/** Writes a copy for people to read and compare. For a small file, a synchronous write beats the thread pool. */
export function logSpec(
  files: StateFiles,
  { id, persona, thread }: Session,
  { system, ...spec }: SessionSpec,
): void {
  const copy = { session: id, persona, thread, ...spec, prompt: wholePrompt(system) };
  const text = `${JSON.stringify(copy, null, 2)}\n`;
  const write = () =>
    writeFileSync(`${files.agentLogs}/${id}.spec.json`, text, { mode: 0o600, encoding: "utf8" });
  try {
    write();
  } catch {
    try {
      prepareStateFolder(files);
      preparePrivateFolder(files.agentLogs);
      write();
    } catch {
      // Nothing reads it back, so the turn goes on without.
    }
  }
}
