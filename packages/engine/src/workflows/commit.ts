import {
  type Author,
  type Command,
  type Decision,
  decide,
  type Instance,
  owedEffects,
} from "@troupe/workflows";
import type { Site, Store } from "../workspace/site.js";
import { type Claim, claim } from "./claim.js";
import { definitionOf } from "./frozen.js";
import { findInstance } from "./instances.js";

/** A stored decision. With a claim, it began an executor, which this process now has to run. */
export interface Committed extends Decision {
  claim?: Claim;
}

/** Loads the instance, decides, and stores the decision, in one transaction. */
export function commit(site: Site, id: string, by: Author, command: Command): Committed {
  return commitDecision(site, by, (store) => {
    const before: Instance = findInstance(site, id);
    const decision = decide(definitionOf(site, before), before, command, site.ids);
    if (decision.instance !== before) store.instances.replace(decision.instance, site.clock.now());
    return decision;
  });
}

/** The claim is taken before the commit, so nobody ever sees a live executor without one. */
export function commitDecision(
  site: Site,
  by: Author,
  work: (store: Store) => Decision,
): Committed {
  const author = by.kind === "agent" ? `agent of ${by.name}` : by.name;
  let taken: Claim | undefined;
  try {
    return site.write((store) => {
      const decision = work(store);
      const stream = decision.instance.id;
      for (const fact of decision.facts) {
        store.log.append({ id: site.ids("event"), stream, author, at: site.clock.now(), fact });
        if (fact.type === "executor-begun") taken = claim(site, fact.execution);
      }
      store.outbox.set(stream, owedEffects(decision.instance));
      return { ...decision, claim: taken };
    });
  } catch (error) {
    taken?.release();
    throw error;
  }
}
