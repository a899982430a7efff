import type { OperationView, Workspace } from "@troupe/engine";
import { actionOf, rootOf } from "@troupe/engine/words";
import { z } from "zod";

const FAILURES_KEPT_MS = 7 * 86_400_000;

const dismissal = z.object({ root: z.string(), ending: z.string() });

const isWithdrawn = (operation: OperationView) => rootOf(operation).state === "withdrawn";

/** It changes when the operation is taken up again, so a new failure is not dismissed with the old. */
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

/** The operations that have failed in the last week, and that nobody has dismissed. */
export async function undismissedFailures(workspace: Workspace): Promise<OperationView[]> {
  const records = await workspace.readPageRecords("dismissed");
  const dismissed = new Map(
    records.flatMap((it) => dismissal.safeParse(it).data ?? []).map((it) => [it.root, it.ending]),
  );
  const { failed } = await workspace.report({ sinceMs: FAILURES_KEPT_MS });
  const listed = new Set(failed.map(({ root }) => root));
  for (const root of dismissed.keys()) {
    if (!listed.has(root)) await workspace.writePageRecord("dismissed", root, null);
  }
  return failed.filter((it) => !isWithdrawn(it) && dismissed.get(it.root) !== endingOf(it));
}

/** Takes a failure out of the inbox. The operation itself does not change. */
export async function dismiss(workspace: Workspace, thread: string): Promise<void> {
  for (const operation of (await workspace.status({ thread })).operations) {
    const { root } = operation;
    await workspace.writePageRecord("dismissed", root, { root, ending: endingOf(operation) });
  }
}
