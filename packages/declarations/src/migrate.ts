import { errorMessage, TroupeError, throwOnErrors } from "@troupe/core";
import { perform } from "./migrate/actions.js";
import type { MigrationPlan } from "./migrate/plan.js";

/** Rewrites a folder of declarations in the newer form. A problem stops it before any file changes. */
export async function migrateFolder(
  folder: string,
  options: { dryRun?: boolean } = {},
): Promise<Omit<MigrationPlan, "actions">> {
  const { planMigration } = await import("./migrate/plan.js");
  const { actions, ...plan } = await planMigration(folder);
  throwOnErrors("migration_refused", plan.diagnostics);
  try {
    if (!options.dryRun) for (const action of actions) perform(action);
  } catch (cause) {
    const msg = `The migration stopped: ${errorMessage(cause)}. Nothing is lost. Put that right and run it again.`;
    throw new TroupeError("refused", "migration_stopped", msg, { cause });
  }
  return plan;
}
