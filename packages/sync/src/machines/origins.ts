import type { Cause, Fact, State } from "@troupe/coordinator";
import { timeText, type Warning } from "@troupe/core";
import {
  broken,
  type CheckResult,
  fine,
  messageForPeople,
  type Origins,
  warning,
} from "@troupe/services";
import type { MessageView, OrderView, Whereabouts } from "@troupe/services/api";
import type { LoggedEvent, StoredOrder } from "@troupe/store";
import { type Caller, ownerOf, type Storage, type Store } from "@troupe/workspace";
import { awaitingTrust, isTrusted, machineRef, ownMachine } from "../replication/binding.js";

/** A wait assumes that an order refused this recently is the one that it is waiting for. */
const JUST_NOW_MS = 5000;

/** What a caller's views say about machines. */
export function originsFor(storage: Storage, caller: Caller): Origins {
  return {
    whereabouts: ({ operation }) => whereaboutsOf(storage.store, caller, operation.id),
    history: (state, thread) => ({
      messages: markedMessages(storage.store, state, thread),
      orders: ordersIn(storage.store, state.operation.id, thread),
    }),
    warnings() {
      const { store } = storage;
      return caller.kind === "person" && store.sync.binding.get() ? syncWarnings(store) : undefined;
    },
    watchOrders: (operation) => orderWatcher(storage, operation),
  };
}

/** Which machine runs the operation. Empty in a workspace that was never bound. */
function whereaboutsOf(store: Store, caller: Caller, id: string): Whereabouts {
  const owner = store.sync.binding.get() && ownerOf(store, id);
  if (!owner) return {};
  const { away, untrusted } = store.sync.placements.of(id);
  // A machine chooses its own name, so a session is shown the names of trusted machines only.
  const isNamed = caller.kind === "person" || isTrusted(store, owner);
  const ref = isNamed ? machineRef(store, owner) : { id: owner, name: owner };
  return { machine: { ...ref, here: !away }, untrusted };
}

/** A thread's messages with their origins, including messages that a take-over overruled. */
function markedMessages(store: Store, state: State, thread: string): MessageView[] {
  const root = state.operation.id;
  const posted = store.log.withLost(root).flatMap((event) => {
    const fact = event.fact as Fact;
    return fact.type === "message-posted" ? [{ event, message: fact.message }] : [];
  });
  const standing = new Set(posted.flatMap(({ event, message }) => (event.lost ? [] : message.id)));
  return (
    posted
      // A thread that only the losing side had opened is gone, and its messages are shown in the root.
      .filter(
        ({ message }) => (state.threads.has(message.thread) ? message.thread : root) === thread,
      )
      .filter(({ event, message }) => !event.lost || !standing.has(message.id))
      .map(({ event, message }) => ({
        ...messageForPeople({ ...message, at: event.at }),
        ...originOf(store, event),
        overruled: event.lost,
      }))
  );
}

/** The orders that wait for the chat's owner, or that it has refused. */
function ordersIn(store: Store, operation: string, thread: string): OrderView[] {
  const open = store.sync.orders
    .of(operation)
    .filter(({ settled, refusal }) => !settled || refusal);
  return open
    .filter(({ command }) => ("thread" in command ? command.thread : operation) === thread)
    .map(({ command, ...order }) => ({
      id: order.id,
      kind: command.type,
      from: command.from.name,
      body: "body" in command ? command.body : null,
      at: timeText(order.at),
      ...originOf(store, order),
      refusal: order.refusal,
    }));
}

function originOf(store: Store, origin: Pick<LoggedEvent, "machine" | "untrusted">) {
  const id = origin.machine ?? ownMachine(store);
  return { machine: machineRef(store, id), untrusted: origin.untrusted };
}

function orderWatcher(storage: Storage, operation: string): () => "pending" | Cause | null {
  if (!storage.store.sync.binding.get()) return () => null;
  const since = storage.clock.now() - JUST_NOW_MS;
  const own = () =>
    storage.store.sync.orders.of(operation).filter(({ machine }) => machine === null);
  const isOld = ({ settled, at }: StoredOrder) => settled && at < since;
  const old = new Set(own().flatMap((order) => (isOld(order) ? order.id : [])));
  return () => {
    const orders = own().filter(({ id }) => !old.has(id));
    return orders.some(({ settled }) => !settled) ? "pending" : (orders.at(-1)?.refusal ?? null);
  };
}

function syncWarnings({ sync }: Store): Warning[] {
  const held = sync.parked.count(awaitingTrust());
  const msg = `Board and memory edits from machines that are not trusted: ${held}. \`nxs sync held\` shows them.`;
  return [...sync.problems.all(), ...(held > 0 ? [{ code: "edits_held", msg }] : [])];
}

/** For the doctor: reads what it needs while the database is open, and gives the check to run afterwards. */
export function inspectSync(store: Store): () => Promise<CheckResult> {
  const server = store.sync.binding.get()?.server;
  const problems = store.sync.problems.all().map(({ msg }) => msg);
  const strangers = store.sync.machines
    .all()
    .flatMap(({ id }) => (isTrusted(store, id) ? [] : machineRef(store, id).name));
  return async () => {
    if (!server) return fine("Not bound to a server.");
    await (await import("../nats/relay.js")).probe(server);
    if (problems.length > 0)
      return broken(problems.join(" "), "Mend that, and run `nxs sync now`.");
    if (strangers.length === 0) return fine("The server answers.");
    return warning(
      `Not trusted here, so their chats do not run and their edits are held: ${strangers.join(", ")}.`,
      "For each that is yours, run `nxs sync key` there and `nxs sync trust add KEY` here.",
    );
  };
}
