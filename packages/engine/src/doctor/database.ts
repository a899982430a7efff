import { inspectDatabase, storeOn } from "@troupe/store";
import { isTrusted, machineRef } from "../machines/binding.js";
import type { Site } from "../workspace/site.js";

export type Stored = NonNullable<ReturnType<typeof readStored>>;

/** Undefined if there is no database yet, or one in an older format. Throws if it cannot be used. */
export function readStored(site: Site) {
  if (!site.hasDatabase) return undefined;
  return inspectDatabase(site.files.database, (db) => {
    const store = storeOn(db);
    const { outbox, sync } = store;
    const strangers = sync.machines.all().filter(({ id }) => !isTrusted(store, id));
    return {
      hasWork: !outbox.isEmpty(),
      server: sync.binding.get()?.server ?? undefined,
      syncProblems: sync.problems.all(),
      strangers: strangers.map(({ id }) => machineRef(store, id).name),
    };
  });
}
