import type { Edit } from "@troupe/store";
import { liveCatalogue } from "../team/catalogue.js";
import { readTeam } from "../team/read.js";
import type { Call } from "../workspace/call.js";
import { partyOf } from "../workspace/caller.js";
import type { Site, Store } from "../workspace/site.js";

/** The name that the caller's edits are made under. A person's is never a persona's. */
export async function authorOf({ site, caller }: Call): Promise<string> {
  if (caller.kind === "session") return caller.name;
  return partyOf(caller, liveCatalogue(await readTeam(site))).name;
}

/** Decides and stores edits under the write lock. A refusal creates no database. */
export function commitEdits<Fact extends Edit["fact"]>(
  site: Site,
  author: string,
  decide: (store: Store, now: number) => Fact[],
): Fact[] {
  if (!site.hasDatabase) decide(site.store, site.clock.now());
  return site.write((store) => {
    const at = site.clock.now();
    const facts = decide(store, at);
    for (const fact of facts) {
      const stream = "item" in fact ? "board" : "memory";
      store.applyEdit({ id: site.ids("event"), stream, author, at, fact });
    }
    return facts;
  });
}
