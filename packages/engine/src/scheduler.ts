import { modelVariables } from "@troupe/models";
import { Scheduler } from "@troupe/services/schedules";
import { claimsFor } from "@troupe/sync/replication";
import { type Caller, type HostLink, linkToHost, type OpenWorkspace } from "@troupe/workspace";
import { callerIn } from "./callers.js";

const DAEMON: Caller = { kind: "person", name: "__host__", chosen: false };

/** The daemon is the host or waits for one, and so starts none. */
function linkOfDaemon({ storage, env }: Pick<OpenWorkspace, "storage" | "env">): HostLink {
  return linkToHost(storage, { credentials: modelVariables(env), env }, { launch() {} });
}

export function schedulerFor(workspace: OpenWorkspace, log: Scheduler["log"], link = linkOfDaemon) {
  const sender = () => callerIn(workspace, DAEMON, link(workspace));
  return new Scheduler(sender, claimsFor(workspace), log);
}
