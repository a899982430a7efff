import type { OperationView, Workspace } from "@troupe/engine";
import { actionOf, rootOf } from "@troupe/engine/words";

export const WEEK_MS = 7 * 86_400_000;

export const isWithdrawn = (operation: OperationView) => rootOf(operation).state === "withdrawn";

/**
 * Identifies an operation's ending. It changes whenever the work is taken up again, as by a reply, so dismissing one
 * failure does not dismiss the next.
 */
export const endingOf = ({ threads }: OperationView) =>
  threads
    .map(({ since }) => since)
    .sort()
    .at(-1);

/** The report in the groups that the page shows, each with its first `limit` operations. */
export async function groupedReport(
  workspace: Workspace,
  { sinceMs, limit }: { sinceMs: number; limit: number },
) {
  const { needs_you, failed, done, running, ...rest } = await workspace.report({ sinceMs });
  const group = (all: OperationView[]) => ({ total: all.length, operations: all.slice(0, limit) });
  const groups = {
    needs_you: group(needs_you),
    failed: group(failed.filter((it) => !isWithdrawn(it))),
    to_land: group(done.filter((it) => actionOf(it, "land"))),
    running: group(running),
    done: group(done.filter((it) => !actionOf(it, "land")).reverse()),
    withdrawn: group(failed.filter(isWithdrawn).reverse()),
  };
  return { ...rest, groups };
}

/** The roots of the last week's operations that can be landed, and that ended before the report's period. */
export async function earlierToLand(workspace: Workspace, { sinceMs }: { sinceMs: number }) {
  if (sinceMs >= WEEK_MS) return [];
  const recent = new Set((await workspace.report({ sinceMs })).done.map(({ root }) => root));
  const { done } = await workspace.report({ sinceMs: WEEK_MS });
  return done.filter((it) => actionOf(it, "land") && !recent.has(it.root)).map(({ root }) => root);
}
