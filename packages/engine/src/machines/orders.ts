import type { Cause, Order } from "@troupe/coordinator";
import { errorMessage, TroupeError } from "@troupe/core";
import type { StoredOrder } from "@troupe/store";
import type { Notice } from "@troupe/sync/wire";
import { dispatch } from "../workspace/dispatch.js";
import type { Site, Store } from "../workspace/site.js";
import { isSelf, isTrusted, machineRef, ownMachine, runsElsewhere } from "./binding.js";
import { isStorageFailure } from "./storage-failure.js";

export function announce({ store, ids, clock }: Site, author: string, fact: Notice): void {
  store.log.append({ id: ids("event"), stream: "machines", author, at: clock.now(), fact });
}

/** Leaves a command for the chat's owner. Its id will be that of the message, if it carries one. */
export function giveOrder(site: Site, operation: string, command: Order): string {
  const order = site.ids("message");
  site.write(({ sync }) => {
    announce(site, command.from.name, { type: "order-given", order, operation, command });
    const given = { command, machine: null, untrusted: false, at: site.clock.now() };
    sync.orders.give(order, operation, given);
  });
  return order;
}

/** Carries out, or refuses, each order for a chat that this machine owns. Call it inside `write`. */
export function obeyOrders(site: Site): void {
  const { store } = site;
  for (const order of store.sync.orders.pending()) {
    const { id, operation } = order;
    if (store.operations.versionOf(operation) === undefined || runsElsewhere(store, operation))
      continue;
    const refusal = distrustOf(store, order) ?? obey(site, order);
    if (refusal) dispatch(site, operation, { type: "refuse-order", order: id, refusal });
  }
}

/** It names machines by id, since sessions may read it and a name is its machine's own word. */
function distrustOf(store: Store, { machine, untrusted }: StoredOrder): Cause | undefined {
  if (machine === null || (!untrusted && isTrusted(store, machine))) return undefined;
  const { name } = machineRef(store, ownMachine(store));
  const msg = `${name} runs this chat, and did not trust the machine ${machine} when the order came. Run \`nxs sync trust add KEY\` there, and give it again.`;
  return { code: "not_trusted", msg };
}

function obey(site: Site, { id, operation, command: given }: StoredOrder): Cause | undefined {
  let command = given;
  if (given.type === "reply") {
    const stays = given.machine === undefined || isSelf(site.store, given.machine);
    command = { ...given, id, machine: stays ? undefined : given.machine };
  }
  try {
    dispatch(site, operation, { type: "obey", order: id, from: command.from, command });
    return undefined;
  } catch (error) {
    if (isStorageFailure(error)) throw error;
    const code = error instanceof TroupeError ? error.code : "invalid_order";
    return { code, msg: errorMessage(error) };
  }
}
