import { type Effect, mayRequest, sessionOf } from "@troupe/coordinator";
import type { TranscriptEntry, Turn, TurnOutcome } from "@troupe/runtime";
import { catalogueOf } from "../team/read.js";
import { dispatch } from "../workspace/dispatch.js";
import { explainFailure } from "../workspace/failures.js";
import type { Site } from "../workspace/site.js";
import { accessOf } from "./access.js";
import { inputFor } from "./input.js";
import { interceptReply } from "./intercept.js";
import { shellEnvironment } from "./shell.js";
import { composeSpec, logSpec, type SessionSpec } from "./spec.js";

export interface TurnContext {
  site: Site;
  credentials(): Record<string, string>;
  /** Aborted when the host stops. The turn then stays as it is, for the next host. */
  signal: AbortSignal;
}

/** Starts a session's turn, or continues one that a dead host left, and records how it ended. */
export async function runTurn(context: TurnContext, operation: string, effect: Effect) {
  const { site, signal } = context;
  const { session, turn } = effect;
  let outcome: TurnOutcome;
  try {
    const { builtInRuntime } = await import("@troupe/runtime");
    const started = begin(site, operation, effect);
    outcome = await builtInRuntime.runTurn(turnOf(context, operation, session, started));
  } catch (error) {
    const { code, message } = explainFailure(error, site.root);
    outcome = { kind: "interrupted", code, msg: message };
  }
  if (signal.aborted) return;
  const { replied } = sessionOf(site.store.operations.load(operation), session);
  const lastWords = replied ? "" : lastWordsOf(site, session);
  dispatch(site, operation, { type: "end-turn", session, turn, outcome, lastWords });
}

/** The inbox leaves the state in the commit that puts it in the transcript, so it is delivered once. */
function begin(site: Site, operation: string, { session: id, turn }: Effect) {
  return site.write((store) => {
    const session = sessionOf(store.operations.load(operation), id);
    const known = store.specs.get(id);
    const started = known ?? {
      token: site.ids("token"),
      spec: composeSpec(site, catalogueOf(site, operation), session),
    };
    if (!known) {
      store.specs.add(id, started.token, started.spec);
      logSpec(site, session, started.spec);
    }
    const { facts, state } = dispatch(site, operation, { type: "start-turn", session: id, turn });
    const text = facts.length > 0 ? inputFor(store, session, state, !known) : undefined;
    if (text) store.transcripts.append(operation, id, { kind: "input", text }, site.clock.now());
    return started;
  });
}

function turnOf(
  { site, credentials, signal }: TurnContext,
  operation: string,
  session: string,
  { token, spec }: { token: string; spec: SessionSpec },
): Turn {
  const { store, root } = site;
  const catalogue = catalogueOf(site, operation);
  const current = () => sessionOf(store.operations.load(operation), session);
  return {
    model: spec.model,
    system: spec.system,
    access: accessOf(root, catalogue, current().persona),
    shellEnv: shellEnvironment(site, token),
    credentials,
    signal,
    transcript: {
      read: () => store.transcripts.ofSession(session).map(({ entry }) => entry),
      append: (entry) => append(site, operation, session, entry),
    },
    hasReplied: () => current().replied,
    mayRequest: () => mayRequest(current(), catalogue.settings),
    intercept: async (line) => interceptReply(site, session, line),
    processes: { started: store.processGroups.add, ended: store.processGroups.remove },
  };
}

function append(site: Site, operation: string, session: string, entry: TranscriptEntry): void {
  site.write((store) => {
    store.transcripts.append(operation, session, entry, site.clock.now());
    if (entry.kind !== "response") return;
    const { model, usage } = entry;
    dispatch(site, operation, { type: "record-usage", session, model, usage });
  });
}

function lastWordsOf({ store }: Site, session: string): string {
  const speeches = store.transcripts.ofSession(session).map(({ entry }) => {
    if (entry.kind !== "response") return "";
    return entry.content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
  });
  return speeches.findLast((speech) => speech.trim() !== "") ?? "";
}
