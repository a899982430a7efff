import { TroupeError } from "@troupe/core";
import { type Destination, type Routing, watch } from "@troupe/services";
import { type Caller, type HostLink, runsElsewhere } from "@troupe/workspace";
import type { Named } from "../identity/name.js";
import { bindingOf } from "../replication/binding.js";

const LEAVING_MS = 15_000;

// A workspace that syncs nowhere loads no more than this file.
const routes = () => import("./route.js");

/** How a caller's commands reach other workspaces and other machines. */
export function routingFor(here: Named, caller: Caller, host: HostLink): Routing {
  const { storage } = here;
  const tryPass = async () => (await import("../replication/pass.js")).tryPass(here);
  const isElsewhere = (thread: string) =>
    runsElsewhere(storage.store, storage.store.operations.ofThread(thread) ?? "");

  return {
    resolve: async (address) =>
      (await import("../border/address.js")).resolveAddress(here, address),

    async placeFor(flag, declared) {
      checkMayChoose(caller, flag);
      const wanted = flag ?? (caller.kind === "person" ? declared : undefined);
      if (wanted === undefined || !bindingOf(storage)) return nowhereElse(flag);
      return (await routes()).destinationOf(here, wanted);
    },

    async routeFor(request) {
      const { thread, machine } = request;
      checkMayChoose(caller, machine);
      if (
        thread === undefined ||
        caller.kind === "session" ||
        !(bindingOf(storage) || isElsewhere(thread))
      ) {
        return { by: "dispatch", ...nowhereElse(machine) };
      }
      return (await routes()).routeTo(here, thread, request);
    },

    orderReply: async (...given) => (await routes()).orderReply(here, ...given),

    async order(operation, order, onGiven) {
      const { giveOrder } = await import("../replication/orders.js");
      return storage.write(() => onGiven(giveOrder(storage, operation, order)));
    },

    awaitOrder: async (...given) => (await routes()).awaitOrder(here, host, ...given),

    async takeOver(operation, order, onDecided) {
      const { takeOver } = await routes();
      const decision = storage.write(() => {
        const decided = takeOver(storage, operation, order);
        onDecided?.(decided);
        return decided;
      });
      await host.handOverCredentials();
      return { ...decision, warnings: [...decision.warnings, ...(await tryPass())] };
    },

    async publishHandOver(thread, machine) {
      if (machine === undefined) return [];
      // The chat is handed over only once its sessions have ended, and there may be no daemon to publish that.
      const giveUp = performance.now() + LEAVING_MS;
      for await (const _ of isElsewhere(thread) ? [] : watch({ storage, host })) {
        if (isElsewhere(thread) || performance.now() > giveUp) break;
      }
      return tryPass();
    },

    async whileSyncing(thread, work) {
      if (!bindingOf(storage)) return work();
      // Sync first if the thread is unknown here or runs elsewhere, so that the work does not use a stale state.
      if (!storage.store.operations.ofThread(thread) || isElsewhere(thread)) await tryPass();
      return (await routes()).whileReplicating(here, work);
    },
  };
}

function nowhereElse(flag: string | undefined): Destination {
  const msg = "This workspace syncs with no other machine, so --machine is ignored.";
  return { machine: undefined, warnings: flag === undefined ? [] : [{ code: "not_bound", msg }] };
}

function checkMayChoose(caller: Caller, flag: string | undefined): void {
  if (flag === undefined || caller.kind === "person") return;
  const msg = "Only a person may choose a machine. What you commission runs where you do.";
  throw new TroupeError("refused", "people_only", msg);
}
