import { type Cause, checkAgent, type Order } from "@troupe/coordinator";
import { errorCode, errorMessage, TroupeError } from "@troupe/core";
import type { StoredOrder } from "@troupe/store";
import { commitFact, dispatch, runsElsewhere, type Storage, type Store } from "@troupe/workspace";
import type { Notice } from "../wire/ownerless-facts.js";
import { isSelf, isTrusted, machineRef, ownMachine } from "./binding.js";

export function announce(storage: Storage, author: string, fact: Notice): void {
  commitFact(storage, { stream: "machines", author, fact });
}

/** Leaves a command for the chat's owner. Its id will be that of the message, if it carries one. */
export function giveOrder(storage: Storage, operation: string, command: Order): string {
  // An owner on an earlier release would take an agent for a person.
  checkAgent(command);
  const order = storage.ids("message");
  storage.write(({ sync }) => {
    announce(storage, command.from.name, { type: "order-given", order, operation, command });
    const given = { command, machine: null, untrusted: false, at: storage.clock.now() };
    sync.orders.give(order, operation, given);
  });
  return order;
}

/** Carries out, or refuses, each order for a chat that this machine owns. Call it inside `write`. */
export function obeyOrders(storage: Storage): void {
  const { store } = storage;
  for (const order of store.sync.orders.pending()) {
    const { id, operation } = order;
    if (store.operations.versionOf(operation) === undefined || runsElsewhere(store, operation))
      continue;
    const refusal = distrustOf(store, order) ?? obey(storage, order);
    if (refusal) dispatch(storage, operation, { type: "refuse-order", order: id, refusal });
  }
}

/** The refusal names the sender by id, since sessions may read it and a machine can give itself any name. */
function distrustOf(store: Store, { machine, untrusted }: StoredOrder): Cause | undefined {
  if (machine === null || (!untrusted && isTrusted(store, machine))) return undefined;
  const { name } = machineRef(store, ownMachine(store));
  const msg = `${name} runs this chat, and did not trust the machine ${machine} when the order came. Run \`nxs sync trust add KEY\` there, and give it again.`;
  return { code: "not_trusted", msg };
}

function obey(storage: Storage, { id, operation, command: given }: StoredOrder): Cause | undefined {
  let command = given;
  if (given.type === "reply") {
    const stays = given.machine === undefined || isSelf(storage.store, given.machine);
    command = { ...given, id, machine: stays ? undefined : given.machine };
  }
  try {
    storage.write((store) => {
      dispatch(storage, operation, { type: "obey", order: id, from: command.from, command });
      // Flush now, so that a duplicate message id fails only this order, and not the whole transaction.
      store.flush();
    });
    return undefined;
  } catch (error) {
    if (isStorageFailure(error)) throw error;
    const code = error instanceof TroupeError ? error.code : "invalid_order";
    return { code, msg: errorMessage(error) };
  }
}

/** Whether the storage itself failed, as with a full disk, rather than the data being invalid. */
export function isStorageFailure(error: unknown): boolean {
  return /^SQLITE_(?!CONSTRAINT)/.test(errorCode(error) ?? "");
}
