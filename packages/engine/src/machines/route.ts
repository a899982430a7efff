import { checkBody, type Order, threadOf } from "@troupe/coordinator";
import { TroupeError, type Warning } from "@troupe/core";
import type { Receipt } from "../api/chat.js";
import { dispatch } from "../workspace/dispatch.js";
import type { Site, Store } from "../workspace/site.js";
import { bindingOf, isSelf, machineRef, ownerOf, ownMachine, runsElsewhere } from "./binding.js";
import { chooseMachine, meansHere, warningsAbout } from "./choose.js";
import { giveOrder, obeyOrders } from "./orders.js";
import { tryPass } from "./pass.js";
import { type Survey, survey } from "./survey.js";

export { tryPass };

export interface Destination {
  /** Undefined: this machine, or for a reply the one that has the chat. */
  machine: string | undefined;
  warnings: Warning[];
}

/** Where a new chat is to run. The server is asked only about another machine. */
export async function destinationOf(site: Site, wanted: string): Promise<Destination> {
  return destinationIn(site, meansHere(site, wanted) ? undefined : await survey(site), wanted);
}

function destinationIn(site: Site, surveyed: Survey | undefined, wanted?: string): Destination {
  if (!surveyed || wanted === undefined || meansHere(site, wanted)) {
    return { machine: undefined, warnings: [] };
  }
  const chosen = chooseMachine(surveyed, wanted);
  return { machine: chosen.id, warnings: warningsAbout(chosen, surveyed) };
}

/** How a person's command reaches a chat, in a workspace that has been bound. */
export interface Route extends Destination {
  /** `order`: the owner is asked. `take-over`: it is not, being offline or not yet at work. */
  by: "dispatch" | "order" | "take-over";
}

/** Catches up with the other machines first, since the chat may be new here, or have moved. */
export async function routeTo(
  site: Site,
  thread: string,
  { machine: wanted, withdraws = false }: { machine?: string; withdraws?: boolean },
): Promise<Route> {
  const { store } = site;
  const known = store.operations.ofThread(thread);
  // Local work does not wait for a server that is in trouble.
  const isLocal = known !== undefined && !runsElsewhere(store, known) && wanted === undefined;
  const surveyed = await survey(site, isLocal ? 0 : undefined);
  const destination = destinationIn(site, surveyed, wanted);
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
  // A chat of this machine is away only if it ran on a database that has since been replaced.
  if (isSelf(store, owner) || ((withdraws || wanted !== undefined) && (!isOnline || arriving))) {
    return { ...destination, by: "take-over" };
  }
  if (!bindingOf(site)) {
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
export function takeOver(site: Site, operation: string, command: Order) {
  return site.write((store) => {
    dispatch(site, operation, { type: "take-over", machine: ownMachine(store) });
    if (command.type === "withdraw") return dispatch(site, operation, command);
    if (command.type !== "reply" || !command.machine) checkMayRunHere(store, operation);
    // Those that the old owner never saw come first.
    obeyOrders(site);
    return dispatch(site, operation, command);
  });
}

function checkMayRunHere({ sync }: Store, operation: string): void {
  if (!sync.placements.of(operation).untrusted) return;
  const msg = `Part of chat ${operation} came from a machine that was not trusted here, so no session here is given it. Start a new chat with \`nxc send\`.`;
  throw new TroupeError("refused", "not_trusted", msg);
}

export async function orderReply(
  site: Site,
  operation: string,
  command: Extract<Order, { type: "reply" }>,
): Promise<Receipt> {
  checkBody(command.body);
  const state = site.store.operations.load(operation);
  const { id: thread_id, to, target, session } = threadOf(state, command.thread ?? operation);
  const message_id = giveOrder(site, operation, command);
  return { thread_id, message_id, to, target, session, warnings: await tryPass(site) };
}
