import type { OperationView, Workspace } from "@troupe/engine";
import { z } from "zod";
import { endingOf, isWithdrawn, WEEK_MS } from "./report.js";

const dismissal = z.object({ root: z.string(), ending: z.string() });

/** The operations that have failed in the last week, and that nobody has dismissed. */
export async function undismissedFailures(workspace: Workspace): Promise<OperationView[]> {
  const records = await workspace.readPageRecords("dismissed");
  const dismissed = new Map(
    records.flatMap((it) => dismissal.safeParse(it).data ?? []).map((it) => [it.root, it.ending]),
  );
  const { failed } = await workspace.report({ sinceMs: WEEK_MS });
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
