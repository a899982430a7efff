import { realpathSync } from "node:fs";
import { timeText } from "@troupe/core";
import type { Team } from "@troupe/declarations";
import { dueTime, nextTime } from "@troupe/schedules";
import type { OpenWorkspace, Store } from "@troupe/workspace";
import { checkPerson, daemonState, validTeam } from "@troupe/workspace";
import type { TeamCaller } from "../calls/callers.js";
import type { ScheduleList, ScheduleTime, ScheduleView } from "./api.js";

export async function list(who: TeamCaller & OpenWorkspace): Promise<ScheduleList> {
  const { storage, declarations } = who;
  checkPerson(who.caller, "list the schedules");
  const { schedules: declared = [] } = await validTeam(declarations);
  const { store, clock } = storage;
  const schedules = store.read(() => declared.map((it) => viewOf(store, it, clock.now())));
  const absence = await whyUnattended(who);
  const msg = `No daemon attends this workspace, so no schedule fires here. ${absence}`;
  const warnings = absence && schedules.length > 0 ? [{ code: "no_daemon", msg }] : [];
  return { schedules, attended: !absence, warnings };
}

async function whyUnattended({
  storage,
  env,
}: Pick<OpenWorkspace, "storage" | "env">): Promise<string | undefined> {
  const daemon = await daemonState(env);
  const register = "`nxs name OWNER/REPO` registers the workspace";
  if (!daemon) return `${register}, and \`nxs sync daemon install\` starts one.`;
  const roots = [storage.root, realpathSync(storage.root)];
  const here = daemon.workspaces.find(({ root }) => roots.includes(root));
  return here ? here.error : `${register} with the one that runs.`;
}

function viewOf(
  store: Store,
  { name, cron, timezone, to }: NonNullable<Team["schedules"]>[number],
  now: number,
): ScheduleView {
  const stored = store.schedules.get(name);
  const state = stored && stored.cron === cron && stored.timezone === timezone ? stored : undefined;
  let next = (state && dueTime(state, now)) ?? nextTime({ cron, timezone }, now);
  // Skips times that are already on record, as happens after the clock has gone back.
  while (next !== undefined && store.schedules.hasTime(name, next))
    next = nextTime({ cron, timezone }, next);
  return {
    name,
    cron,
    timezone,
    to,
    next_at: next === undefined ? null : timeText(next),
    last: lastOf(store, name),
    held: state?.held ? { since: timeText(state.held.time), cause: state.held.cause } : null,
  };
}

function lastOf({ schedules }: Store, name: string): ScheduleTime | null {
  const last = schedules.lastTime(name);
  if (!last) return null;
  const { time, outcome, operation } = last;
  return {
    at: timeText(time),
    outcome: outcome.kind,
    thread_id: outcome.kind === "skipped" ? outcome.behind : operation,
    machine: outcome.kind === "elsewhere" ? outcome.machine : null,
  };
}
