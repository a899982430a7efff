import { checkBody, type Order, threadOf } from "@troupe/coordinator";
import { TroupeError, type Warning } from "@troupe/core";
import { type Destination, type Route, watch } from "@troupe/services";
import type { Receipt } from "@troupe/services/api";
import {
  dispatch,
  type HostLink,
  ownerOf,
  runsElsewhere,
  type Storage,
  type Store,
} from "@troupe/workspace";
import { bindingOf, isSelf, machineRef, ownMachine, type Replica } from "../replication/binding.js";
import { giveOrder, obeyOrders } from "../replication/orders.js";
import { tryPass } from "../replication/pass.js";
import { replicate } from "../replication/replicate.js";
import { chooseMachine, meansHere, warningsAbout } from "./choose.js";
import { type Survey, survey } from "./survey.js";

const ORDER_PATIENCE_MS = 30_000;

/** Where a new chat is to run. The server is asked only about another machine. */
export async function destinationOf(replica: Replica, wanted: string): Promise<Destination> {
  const { storage } = replica;
  return destinationIn(
    storage,
    meansHere(storage, wanted) ? undefined : await survey(replica),
    wanted,
  );
}

function destinationIn(
  storage: Storage,
  surveyed: Survey | undefined,
  wanted?: string,
): Destination {
  if (!surveyed || wanted === undefined || meansHere(storage, wanted)) {
    return { machine: undefined, warnings: [] };
  }
  const chosen = chooseMachine(surveyed, wanted);
  return { machine: chosen.id, warnings: warningsAbout(chosen, surveyed) };
}

/** Catches up with the other machines first, since the chat may be new here, or have moved. */
export async function routeTo(
  replica: Replica,
  thread: string,
  { machine: wanted, withdraws = false }: { machine?: string; withdraws?: boolean },
): Promise<Route> {
  const { storage } = replica;
  const { store } = storage;
  const known = store.operations.ofThread(thread);
  // Local work does not wait for a server that is in trouble.
  const isLocal = known !== undefined && !runsElsewhere(store, known) && wanted === undefined;
  const surveyed = await survey(replica, isLocal ? 0 : undefined);
  const destination = destinationIn(storage, surveyed, wanted);
  // A machine that does not trust this one would reject the chat, which ends it for good.
  const distrust = destination.warnings.find(({ code }) => code === "not_trusted_there");
  if (distrust)
    throw new TroupeError("refused", distrust.code, `The chat stays where it is. ${distrust.msg}`);
  const operation = store.operations.ofThread(thread);
  if (operation === undefined) return { ...destination, by: "dispatch" };
  if (!runsElsewhere(store, operation)) {
    if (!withdraws && destination.machine === undefined) checkMayRunHere(store, operation);
    return { ...destination, by: "dispatch" };
  }

  const owner = ownerOf(store, operation) ?? "";
  const { name } = machineRef(store, owner);
  const isOnline = surveyed.machines.some(({ id, online }) => id === owner && online);
  const { arriving } = store.operations.load(operation).operation.owner;
  // If this machine is the owner and the chat is still away, it ran on a database that has since been replaced.
  if (isSelf(store, owner) || ((withdraws || wanted !== undefined) && (!isOnline || arriving))) {
    return { ...destination, by: "take-over" };
  }
  if (!bindingOf(storage)) {
    const msg = `This chat runs on ${name}, and the workspace no longer syncs. Bind it again, or take the chat over with \`nxc reply --machine\`.`;
    throw new TroupeError("refused", "owned_elsewhere", msg);
  }
  const msg = `${name} runs this chat and is not online, so this waits for it. \`nxc reply --machine\` takes the chat over.`;
  const warnings = [
    ...destination.warnings,
    ...(isOnline ? [] : [{ code: "machine_offline", msg }]),
  ];
  const comesHere = wanted !== undefined && destination.machine === undefined;
  const machine = comesHere ? ownMachine(store) : destination.machine;
  return { by: "order", machine, warnings };
}

/** Takes the chat over and gives the command in one transaction, so a refusal leaves it where it was. */
export function takeOver(storage: Storage, operation: string, command: Order) {
  return storage.write((store) => {
    dispatch(storage, operation, { type: "take-over", machine: ownMachine(store) });
    if (command.type === "withdraw") return dispatch(storage, operation, command);
    if (command.type !== "reply" || !command.machine) checkMayRunHere(store, operation);
    // Orders that the old owner never saw are carried out first.
    obeyOrders(storage);
    return dispatch(storage, operation, command);
  });
}

function checkMayRunHere({ sync }: Store, operation: string): void {
  if (!sync.placements.of(operation).untrusted) return;
  const msg = `Part of chat ${operation} came from a machine that was not trusted here, so no session here is given it. Start a new chat with \`nxc send\`.`;
  throw new TroupeError("refused", "not_trusted", msg);
}

export async function orderReply(
  replica: Replica,
  operation: string,
  command: Extract<Order, { type: "reply" }>,
  onGiven: (receipt: Receipt) => void,
): Promise<Receipt> {
  const { storage } = replica;
  checkBody(command.body);
  const state = storage.store.operations.load(operation);
  const { id: thread_id, to, target, session } = threadOf(state, command.thread ?? operation);
  const receipt = storage.write(() => {
    const message_id = giveOrder(storage, operation, command);
    const given = { thread_id, message_id, to, target, session, warnings: [] };
    onGiven(given);
    return given;
  });
  return { ...receipt, warnings: await tryPass(replica) };
}

/** Waits for the owner to settle an order. A refusal is thrown, as it would be on the owner's machine. */
export async function awaitOrder(
  replica: Replica,
  host: HostLink,
  operation: string,
  id: string,
): Promise<Warning[]> {
  const { storage } = replica;
  const giveUp = performance.now() + ORDER_PATIENCE_MS;
  return whileReplicating(replica, async () => {
    for await (const _ of watch({ storage, host })) {
      const order = storage.store.sync.orders.of(operation).find((each) => each.id === id);
      if (order?.refusal) throw new TroupeError("refused", order.refusal.code, order.refusal.msg);
      const isEnding =
        order?.command.type === "withdraw" &&
        storage.store.operations.load(operation).operation.open;
      if (order?.settled && !isEnding) return [];
      if (performance.now() > giveUp) break;
    }
    const msg =
      "The machine that runs this chat has not done it yet. The order stays until it has.";
    return [{ code: "order_pending", msg }];
  });
}

/** Keeps a bound workspace in sync while the work runs, so that waiting needs no daemon. */
export async function whileReplicating<T>(replica: Replica, work: () => Promise<T>): Promise<T> {
  if (!bindingOf(replica.storage)) return work();
  const done = new AbortController();
  const quiet = { log() {}, onChange() {}, visiting: true };
  // An error can be ignored here: a storage failure also fails the work, which reports it.
  const replicating = replicate(replica, { signal: done.signal, ...quiet }).catch(() => {});
  try {
    return await work();
  } finally {
    done.abort();
    await replicating;
  }
}
