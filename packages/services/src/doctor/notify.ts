import type { Notify } from "@troupe/declarations";
import type { Environment } from "@troupe/exec";
import type { NotifyCursor } from "@troupe/store";
import { addressOf, targetsOf, unsetIn } from "../notify/targets.js";
import { broken, type CheckResult, fine, warning } from "./results.js";

/** Sends nothing. `cursors` holds the failures that hosts met when they sent. */
export function checkNotify(
  entries: readonly Notify[] | undefined,
  env: Environment,
  cursors: readonly NotifyCursor[] = [],
): CheckResult {
  const targets = targetsOf(entries);
  if (targets.length === 0) return fine("Nobody is notified.");
  const { failure } =
    cursors.find((it) => it.failure && targets.some(({ key }) => key === it.target)) ?? {};
  if (failure) return broken(failure.msg, "Mend that. What has waited is then sent.");
  for (const target of targets) {
    const unset = unsetIn(target, env).join(", ");
    const remedy = "Set it in the shell that gives the work, or in the daemon's environment file.";
    if (unset) return warning(`${target.name} needs ${unset}, which is not set here.`, remedy);
    if (target.url && !addressOf(target.url, env))
      return broken(`${target.name} is no address.`, "Start it with http:// or https://.");
  }
  return fine("Nothing has failed. No event was sent to try it.");
}
