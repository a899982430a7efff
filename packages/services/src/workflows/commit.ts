import type { Ids } from "@troupe/core";
import {
  type Author,
  type Command,
  childrenOf,
  type Decision,
  decide,
  type Instance,
  type Moment,
  needsProcess,
  pendingEffects,
  stepsOf,
} from "@troupe/workflows";
import { type Change, commit, type Storage, type Store } from "@troupe/workspace";
import { type Claim, claim } from "./claim.js";
import { definitionOf } from "./frozen.js";
import { findInstance } from "./instances.js";

/** A stored decision. With a claim, it began a step, which this process now has to run. */
export interface Committed extends Decision {
  claim?: Claim | undefined;
}

/** How one command to an instance is loaded and decided. `load` gives undefined for a new instance. */
interface InstanceCommand<Before> {
  by: Author;
  load(store: Store): Before;
  decide(before: Before, moment: Moment): Decision;
  /** Stores what a new instance refers to. */
  freeze?(store: Store): void;
  /** Runs in the transaction that has changed the instance. */
  onSaved?: ((decision: Decision) => void) | undefined;
}

/** Ends a transaction whose decision begins a step that this process has not claimed. */
class Unclaimed extends Error {
  constructor(readonly key: string) {
    super("The step is not claimed");
  }
}

export function commitCommand(
  storage: Storage,
  id: string,
  by: Author,
  command: Command,
  onSaved?: (decision: Decision) => void,
): Committed {
  return commitToInstance(storage, {
    by,
    onSaved,
    load: () => findInstance(storage, id),
    decide: (before, moment) => decide(definitionOf(storage, before), before, command, moment),
  });
}

/**
 * A step is claimed before its commit, so nobody sees a live one without a claim. A claim is a file,
 * and none is made under the database's lock: the command is decided again once it exists.
 */
export function commitToInstance<Before extends Instance | undefined>(
  storage: Storage,
  command: InstanceCommand<Before>,
): Committed {
  // A decision begins one executor at most, and each attempt must give it the same id.
  const executionId = storage.ids("event");
  const ids: Ids = (kind) => (kind === "event" ? executionId : storage.ids(kind));
  for (let held: Claim | undefined; ; ) {
    let isUsed = false;
    const checkClaimed = (key: string) => {
      if (key !== held?.key) throw new Unclaimed(key);
      isUsed = true;
    };
    try {
      const decision = commit(storage, instanceChange(storage, command, ids, checkClaimed));
      if (isUsed) return { ...decision, claim: held };
      held?.release();
      return decision;
    } catch (error) {
      held?.release();
      if (!(error instanceof Unclaimed)) throw error;
      held = claim(storage, error.key);
      // Other processes know only branches' keys, so this is a branch that another process is about to begin.
      if (!held) return { instance: command.load(storage.store) as Instance, facts: [] };
    }
  }
}

function instanceChange<Before extends Instance | undefined>(
  storage: Storage,
  { by, load, decide, freeze, onSaved }: InstanceCommand<Before>,
  ids: Ids,
  checkClaimed: (key: string) => void,
): Change<Before, Decision> {
  return {
    author: by.kind === "agent" ? `agent of ${by.name}` : by.name,
    load,
    decide: (before, now) => decide(before, { now, ids }),
    placeOf: ({ instance }) => ({ stream: instance.id }),
    save(store, { before, decision, at }) {
      const { instance } = decision;
      if (instance === before) return;
      const earlier = new Set(before && stepsOf(before).map(({ key }) => key));
      const begun = stepsOf(instance).find((step) => needsProcess(step) && !earlier.has(step.key));
      if (begun) checkClaimed(begun.key);
      if (before) store.instances.replace(instance, at);
      else {
        freeze?.(store);
        store.instances.add(instance, at);
      }
      store.outbox.set(instance.id, pendingEffects(instance));

      // A child is cancelled in the commit by which its parent ceases to wait for it.
      const awaited = new Set(childrenOf(instance));
      for (const child of before ? childrenOf(before) : []) {
        if (!awaited.has(child) && store.instances.get(child))
          commitCommand(storage, child, by, { type: "cancel" });
      }
      onSaved?.(decision);
    },
  };
}
