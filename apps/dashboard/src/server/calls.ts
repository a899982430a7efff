import { stripVTControlCharacters } from "node:util";
import type { TranscriptLine, Workspace } from "@troupe/engine";
import { z } from "zod";
import { call, count, text } from "./call.js";
import { commandsOn } from "./commands.js";
import { failedCallsOn } from "./failed-calls.js";
import { undismissedFailures } from "./failures.js";
import { itemsOn } from "./items.js";
import { earlierToLand, groupedReport } from "./report.js";

const COSTLIEST_SHOWN = 20;

/** All that the page may ask of the workspace. No call takes a path. */
export const callsOn = (workspace: Workspace) => ({
  ...readsOn(workspace),
  ...commandsOn(workspace),
});

export type Calls = ReturnType<typeof callsOn>;

function readsOn(workspace: Workspace) {
  const { rules, runs, workflows } = workspace;
  const failed = failedCallsOn(workspace);
  const items = itemsOn(workspace);
  return {
    workspace: call({}, async () => ({ root: workspace.root })),
    report: call({ sinceMs: count, limit: count }, (it) => groupedReport(workspace, it)),
    earlierToLand: call({ sinceMs: count }, (it) => earlierToLand(workspace, it)),
    failures: call({}, () => undismissedFailures(workspace)),
    instances: call({}, () => workflows.waiting()),
    status: call(
      {
        all: z.boolean().optional(),
        thread: text.optional(),
        limit: count.optional(),
        before: text.optional(),
      },
      workspace.status,
    ),
    thread: call({ id: text }, ({ id }) => workspace.thread(id)),
    transcript: call({ session: text, from: z.int().nonnegative() }, async ({ session, from }) => {
      const lines: TranscriptLine[] = [];
      for await (const line of workspace.transcript(session, { plain: true })) lines.push(line);
      return lines.slice(from);
    }),
    failedCalls: call({ thread: text }, failed.of),
    lastCommandFailed: call({ threads: z.array(text) }, failed.lastCommandFailed),
    changes: call({ thread: text }, workspace.changes),
    checkLog: call(
      { thread: text, step: text, pass: count, before: count.optional() },
      async (request) => {
        const { text, start } = await workspace.checkLog(request);
        return { text: stripVTControlCharacters(text), start };
      },
    ),
    channels: call({ thread: text }, workspace.channels),
    search: call({ text, limit: count }, workspace.search),
    usage: call({ sinceMs: count.optional() }, async (options) => {
      const report = await workspace.usage(options);
      return { ...report, operations: report.operations.slice(0, COSTLIEST_SHOWN) };
    }),

    list: call({}, () => workspace.list({ partial: true })),
    check: call({}, () => workspace.check()),
    schedules: call({}, () => workspace.schedules()),
    run: call({}, () => runs.latest()),
    items: call({ status: z.enum(["open", "in_progress", "closed"]), limit: count }, items.list),
    item: call({ id: text }, items.show),
    rules: call({}, () => rules.list()),
    searchRules: call({ text, limit: count }, ({ text, limit }) =>
      rules.search(text, { kind: "guidance", limit }),
    ),
    rule: call({ subject: text, hash: text.optional() }, ({ subject, hash }) =>
      rules.show(subject, { hash }),
    ),
  };
}
