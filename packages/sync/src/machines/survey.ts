import type { BoardFact } from "@troupe/board";
import type { TroupeError } from "@troupe/core";
import { timeText } from "@troupe/core";
import type { Store } from "@troupe/workspace";
import { explainFailure, type Storage } from "@troupe/workspace";
import {
  awaitingTrust,
  isSelf,
  isTrusted,
  machineRef,
  type Replica,
  requireBinding,
} from "../replication/binding.js";
import type { EditParcel } from "../replication/held.js";
import { exchange, withLink } from "../replication/pass.js";
import { openHeartbeat } from "../wire/frame.js";
import type { Relay } from "../wire/relay.js";
import type { HeldEdit, MachineView } from "./api.js";

export interface Survey {
  machines: MachineView[];
  /** The ids of the other machines that are online and do not trust this one. */
  distrusting: string[];
  failure?: TroupeError;
}

/** Syncs once and lists the machines. If the sync fails, lists the known machines as offline. */
export async function survey(replica: Replica, patienceMs?: number): Promise<Survey> {
  const { storage } = replica;
  try {
    const beats = await withLink(
      replica,
      async (link) => {
        await exchange(storage, link);
        return whoIsOnline(storage, link.relay);
      },
      patienceMs,
    );
    const own = requireBinding(storage).machine;
    const online = beats.map(({ machine }) => machine);
    const distrusting = beats.flatMap(({ machine, trusts }) =>
      machine === own || trusts.includes(own) ? [] : machine,
    );
    return { machines: machineViews(storage, online), distrusting };
  } catch (error) {
    return {
      machines: machineViews(storage, []),
      distrusting: [],
      failure: explainFailure(error, storage.files),
    };
  }
}

/** The heartbeats of the machines that are online. */
async function whoIsOnline(storage: Storage, relay: Relay) {
  const { workspace } = requireBinding(storage);
  const beats = storage.store.sync.machines.all().map(async ({ id }) => {
    const beat = openHeartbeat((await relay.lastHeartbeat(id)) ?? "", workspace);
    return beat?.online && beat.machine === id ? [beat] : [];
  });
  return (await Promise.all(beats)).flat();
}

function machineViews({ store }: Storage, online: string[]): MachineView[] {
  return store.sync.machines.all().map(({ id }) => ({
    ...machineRef(store, id),
    online: online.includes(id),
    trusted: isTrusted(store, id),
    self: isSelf(store, id),
  }));
}

export function heldEdits(store: Store): HeldEdit[] {
  return store.sync.parked.awaiting(awaitingTrust()).map(({ commit, machine }) => {
    const { fact, author, at } = (commit as EditParcel).event;
    const origin = { author, machine: machineRef(store, machine), at: timeText(at) };
    if (!("item" in fact)) {
      const fields = "note" in fact ? { category: fact.note.category, text: fact.note.text } : {};
      return { kind: "memory", subject: fact.key, fields, ...origin };
    }
    return { kind: "board", subject: fact.item, fields: writtenBy(fact), ...origin };
  });
}

function writtenBy(fact: BoardFact): HeldEdit["fields"] {
  if (fact.type === "item-noted") return { note: fact.text };
  const links = (name: string, ids: object) => Object.keys(ids).length > 0 && { [name]: ids };
  return fact.type === "item-detailed"
    ? { ...fact.details, ...links("mentions", fact.mentions) }
    : { ...fact.fields, ...links("dependencies", fact.dependencies) };
}
