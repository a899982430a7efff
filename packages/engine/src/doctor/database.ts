import { inspectDatabase, storeOn } from "@troupe/store";
import type { Site } from "../workspace/site.js";

export type Stored = NonNullable<ReturnType<typeof readStored>>;

/** Undefined if there is no database yet, or one in an older format. Throws if it cannot be used. */
export function readStored(site: Site) {
  if (!site.hasDatabase) return undefined;
  return inspectDatabase(site.files.database, (db) => {
    const { outbox, sync } = storeOn(db);
    return {
      hasWork: !outbox.isEmpty(),
      server: sync.binding.get()?.server ?? undefined,
      syncProblems: sync.problems.all(),
    };
  });
}
