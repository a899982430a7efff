import type { Decision, Order } from "@troupe/coordinator";
import { TroupeError, type Warning } from "@troupe/core";
import { watch } from "../chat/watch.js";
import type { Call } from "../workspace/call.js";
import type { Site } from "../workspace/site.js";
import { bindingOf, runsElsewhere } from "./binding.js";
import type { Destination, Route } from "./route.js";

const LEAVING_MS = 15_000;

/** What the chat commands ask about machines. A workspace that syncs nowhere loads no more than this. */
export const routing = () => import("./route.js");

/** A new chat runs where the flag says, or else where a person's addressee is declared to, or else here. */
export async function placeFor(call: Call, flag?: string, declared?: string): Promise<Destination> {
  checkMayChoose(call, flag);
  const wanted = flag ?? (call.caller.kind === "person" ? declared : undefined);
  if (wanted === undefined || !bindingOf(call.site)) return nowhereElse(flag);
  return (await routing()).destinationOf(call.site, wanted);
}

/** A withdrawal, or a reply that names a machine, takes the chat over if its owner cannot be asked. */
export async function routeFor(
  call: Call,
  request: { thread?: string; machine?: string; withdraws?: boolean },
): Promise<Route> {
  const { site, caller } = call;
  const { thread, machine } = request;
  checkMayChoose(call, machine);
  if (
    thread === undefined ||
    caller.kind === "session" ||
    !(bindingOf(site) || isElsewhere(site, thread))
  ) {
    return { by: "dispatch", ...nowhereElse(machine) };
  }
  return (await routing()).routeTo(site, thread, request);
}

export async function takeOverWith(
  call: Call,
  operation: string,
  command: Order,
): Promise<Decision> {
  const { takeOver, tryPass } = await routing();
  const decision = takeOver(call.site, operation, command);
  await call.host.handOverCredentials();
  return { ...decision, warnings: [...decision.warnings, ...(await tryPass(call.site))] };
}

/** Publishes at once a chat that has been passed to another machine. */
export async function publishHandOver(
  call: Call,
  thread: string,
  machine: string | undefined,
): Promise<Warning[]> {
  if (machine === undefined) return [];
  // It leaves only once its sessions have ended, and there may be no daemon to publish that.
  const giveUp = performance.now() + LEAVING_MS;
  for await (const _ of isElsewhere(call.site, thread) ? [] : watch(call)) {
    if (isElsewhere(call.site, thread) || performance.now() > giveUp) break;
  }
  return (await routing()).tryPass(call.site);
}

/** A thread that is unknown here, or runs elsewhere, is read afresh before anybody goes by it. */
export async function catchUpOn(site: Site, thread: string): Promise<void> {
  if (!bindingOf(site)) return;
  if (site.store.operations.ofThread(thread) && !isElsewhere(site, thread)) return;
  await (await routing()).tryPass(site);
}

function isElsewhere({ store }: Site, thread: string): boolean {
  return runsElsewhere(store, store.operations.ofThread(thread) ?? "");
}

function nowhereElse(flag: string | undefined): Destination {
  const msg = "This workspace syncs with no other machine, so --machine is ignored.";
  return { machine: undefined, warnings: flag === undefined ? [] : [{ code: "not_bound", msg }] };
}

function checkMayChoose({ caller }: Call, flag: string | undefined): void {
  if (flag === undefined || caller.kind === "person") return;
  const msg = "Only a person may choose a machine. What you commission runs where you do.";
  throw new TroupeError("refused", "people_only", msg);
}
