import { rootOf, sessionOf } from "@troupe/coordinator";
import { errorMessage, lazyField } from "@troupe/core";
import type { InputEntry } from "@troupe/runtime";
import {
  closeOpenCalls,
  historyOf,
  type Runtime,
  type Turn,
  type TurnOutcome,
  wholePrompt,
} from "@troupe/runtime";
import { openToolbox, type Toolbox } from "@troupe/runtime/tools";
import { messageView } from "@troupe/services";
import type { Caller, Store } from "@troupe/workspace";
import type { SenderFor, SessionRef } from "../turn/session.js";
import type { TurnWriter } from "../turn/writer.js";
import { Actions } from "./actions.js";
import { actsOf } from "./acts.js";
import type * as Api from "./api.js";

const ENDED: TurnOutcome = { kind: "ended" };

// Lazy, since a signal and a tool list are slow to make, and a short turn may use neither.
const addSignal = lazyField("signal");
const addTools = lazyField("tools");

/** Runs a session's turn on a runtime of the app. Nothing that it does or fails to do holds the host up. */
export function appRuntime(
  name: string,
  runtime: Api.Runtime,
  writer: TurnWriter,
  senderFor: SenderFor,
): Runtime {
  const { operation, session } = writer.ref;
  return {
    async runTurn(turn) {
      if (turn.signal.aborted || turn.hasReplied() || !turn.mayRequest()) return ENDED;
      const given = givenTo(writer.ref, turn);
      if (given.resumed) {
        closeOpenCalls(turn);
        await writer.saved();
      }

      const actions = new Actions(writer, turn);
      const toolbox = openToolbox(turn);
      const caller: Caller = { kind: "session", session, name: given.persona, operation };
      const acts = actsOf({ caller, senderFor, actions, toolbox });
      const fields = Object.assign(given, acts, { cwd: turn.access.root });
      let tools: Api.Turn["tools"] | undefined;
      const forApp = addSignal(
        addTools(fields, () => (tools ??= toolsFor(toolbox))),
        () => actions.signal,
      );
      try {
        if (!actions.isOver) await Promise.race([runtime.run(forApp), actions.over]);
        if (actions.isOver) return ENDED;
      } catch (error) {
        if (actions.isOver) return ENDED;
        const msg = `The runtime ${name} failed (${errorMessage(error)}). Put that right, then run \`nxc resume\`.`;
        return { kind: "interrupted", code: "runtime_failed", msg };
      } finally {
        await actions.close();
        await toolbox.close();
      }
      actions.markInputSeen();
      return ENDED;
    },
  };
}

const toolsFor = (toolbox: Toolbox) =>
  toolbox.definitions().map(({ name, description, inputSchema }) => ({
    name,
    description,
    input_schema: inputSchema,
  }));

function givenTo(
  { storage: { store }, operation, session }: SessionRef,
  { model, system, transcript }: Turn,
) {
  const state = store.operations.recent(operation);
  const { persona, thread } = sessionOf(state, session);
  const { news } = transcript;
  const { inputs, resumed } = news
    ? { inputs: [news], resumed: false }
    : store.read(() => newestInputs(store, session));
  return {
    persona,
    thread,
    session,
    root: operation,
    refs: { ...rootOf(state).refs },
    model,
    prompt: wholePrompt(system),
    input: news?.text ?? inputs.map(({ text }) => text).join("\n\n"),
    messages: inputs
      .flatMap(({ messages = [] }) => messages.map(store.messages.get))
      .map((message) => ({ thread_id: message.thread, ...messageView(message) })),
    resumed,
    history() {
      const entries = store.transcripts.ofSession(session).map(({ entry }) => entry);
      const given = new Set(entries.filter(({ kind }) => kind === "input").slice(-inputs.length));
      return entries.flatMap((entry) => (given.has(entry) ? [] : historyOf(entry)));
    },
  } satisfies Partial<Api.Turn>;
}

/** Reads the transcript backwards, so the cost does not grow with the session's length. */
function newestInputs(store: Store, session: string) {
  const inputs: InputEntry[] = [];
  let resumed = false;
  for (const { entry } of store.transcripts.newestFirst(session)) {
    if (entry.kind === "input") inputs.unshift(entry);
    if (entry.kind !== "response") continue;
    if (inputs.length > 0) break;
    resumed = true;
  }
  return { inputs, resumed };
}
