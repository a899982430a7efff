import { type Fact, mayReadTranscript, type State, sessionOf, threadOf } from "@troupe/coordinator";
import { TroupeError, timeText } from "@troupe/core";
import { type Instance, present } from "@troupe/workflows";
import { findThread, type Store } from "@troupe/workspace";
import { isVisible, notVisible, visibilityFor } from "../chat/visibility.js";
import { GATEWAY } from "../rules/registry.js";
import type { Audit, AuditEvent } from "./api.js";
import { catchUp } from "./drive.js";
import { definitionOf } from "./frozen.js";
import { visible, type WorkflowCaller } from "./instances.js";

type Event = ReturnType<Store["log"]["read"]>[number];

export async function audit(who: WorkflowCaller, id: string): Promise<Audit> {
  const { store } = who.storage;
  const shown = (events: Event[]) => events.map((event) => eventView(store, event));
  if (id === GATEWAY) return { id, kind: "gateway", events: shown(store.log.read(GATEWAY)) };

  const instance = store.instances.get(id);
  if (instance) {
    const now = await catchUp(who, visible(who, instance));
    return {
      id,
      kind: "workflow",
      events: shown(instanceEvents(who, visible(who, now.instance))),
    };
  }
  if (store.operations.ofThread(id) === undefined) {
    const msg = `${JSON.stringify(id)} is neither a workflow instance nor a thread. \`nxs workflow list\` and \`nxc threads list\` show their ids.`;
    throw new TroupeError("not_found", "no_such_id", msg);
  }
  return store.read(() => {
    const { state, thread } = findThread(who.storage, id);
    if (visibilityFor(who, state, thread) === "nothing") throw notVisible(`Thread ${id}`);
    const root = state.operation.id;
    const events = store.log.read(root).filter(({ fact }) => mayRead(who, state, fact as Fact));
    return { id: root, kind: "operation", events: shown(events) };
  });
}

/** Its own events, and among them the reloads that it has lived through. */
function instanceEvents({ storage }: WorkflowCaller, instance: Instance): Event[] {
  const { log } = storage.store;
  const own = log.read(instance.id);
  const { status } = present(definitionOf(storage, instance), instance).result;
  const hasEnded = status === "succeeded" || status === "failed";
  const first = own[0]?.seq ?? 0;
  const last = (hasEnded && own.at(-1)?.seq) || Number.POSITIVE_INFINITY;
  const reloads = log.read(GATEWAY).filter(({ seq }) => seq > first && seq < last);
  return [...own, ...reloads].sort((a, b) => a.seq - b.seq);
}

/** A session is shown no more here than threads and transcripts would show it. */
function mayRead(who: WorkflowCaller, state: State, fact: Fact): boolean {
  const { caller } = who;
  if (caller.kind === "person") return true;
  const visibilityOf = (thread: string) => visibilityFor(who, state, threadOf(state, thread));
  if (fact.type === "message-posted")
    return isVisible(visibilityOf(fact.message.thread), fact.message);
  // This fact may answer an untrusted machine's order, and it repeats the id which that machine chose.
  if (fact.type === "order-settled") return false;
  if (fact.type === "thread-opened") return visibilityOf(fact.thread.id) !== "nothing";
  if (
    fact.type === "rule-read" ||
    fact.type === "rule-due" ||
    fact.type === "approval-asked" ||
    fact.type === "approval-decided"
  ) {
    return mayReadTranscript(state, fact.session, caller);
  }
  if ("thread" in fact) return visibilityOf(fact.thread) === "all";
  if ("session" in fact) return visibilityOf(sessionOf(state, fact.session).thread) === "all";
  return true;
}

function eventView({ blobs }: Store, { at, author, fact, machine, untrusted }: Event): AuditEvent {
  const view: AuditEvent = { ...fact, at: timeText(at), author };
  // A rule's text stays on the machine that handed it over.
  if (machine !== null) return { ...view, written_on: machine, untrusted };
  return view.type === "rule-read" ? { ...view, body: blobs.get(String(view.body)) } : view;
}
