import type { Workspace, WorkspaceOptions } from "./api/workspace.js";
import { offersOf } from "./app/app.js";
import { readApp } from "./app/read-app.js";
import { boardApi } from "./board/index.js";
import { chatApi } from "./chat/index.js";
import { eventsApi } from "./events/index.js";
import { hooksApi } from "./hooks/index.js";
import { backgroundLauncher, inProcessLauncher, type Launcher } from "./host/launchers.js";
import { linkToHost } from "./host/link.js";
import { identityApi } from "./identity/index.js";
import { syncApi } from "./machines/index.js";
import { memoryApi } from "./memory/index.js";
import { rulesApi } from "./rules/index.js";
import { setupApi } from "./setup/index.js";
import { teamApi } from "./team/index.js";
import { usageApi } from "./usage/index.js";
import { workflowsApi } from "./workflows/index.js";
import type { Call } from "./workspace/call.js";
import { type Caller, identify } from "./workspace/caller.js";
import { explainFailure } from "./workspace/failures.js";
import { locateWorkspace } from "./workspace/locate.js";
import { Binder } from "./workspace/services.js";
import { Site } from "./workspace/site.js";

/**
 * Opens the workspace that a folder belongs to. Nothing is created or started until it is needed, but an
 * app that brings tools or a runtime becomes the host at once.
 */
export async function openWorkspace(options: WorkspaceOptions = {}): Promise<Workspace> {
  const { cwd = ".", env = process.env } = options;
  let site: Site | undefined;
  try {
    site = new Site(locateWorkspace(cwd, env), env);
    site.app = await readApp(options);
    const caller = identify(site);
    return workspaceOn({ site, caller, options }, await launcherFor(site, caller, options));
  } catch (error) {
    site?.close();
    throw explainFailure(error, site?.root ?? cwd);
  }
}

async function launcherFor(
  site: Site,
  caller: Caller,
  options: WorkspaceOptions,
): Promise<Launcher> {
  if (offersOf(site.app).length > 0)
    return (await import("./app/hosting.js")).hostApp(site, caller);
  return (options.host === "in-process" ? inProcessLauncher : backgroundLauncher)(site);
}

function workspaceOn(call: Omit<Call, "host">, launcher: Launcher): Workspace {
  const { site } = call;
  const bind = new Binder({ ...call, host: linkToHost(site, launcher) });
  let closing: Promise<void> | undefined;
  return {
    root: site.root,
    ...setupApi(bind),
    ...teamApi(bind),
    ...chatApi(bind),
    ...usageApi(bind),
    ...identityApi(bind),
    ...eventsApi(bind),
    board: boardApi(bind),
    memory: memoryApi(bind),
    rules: rulesApi(bind),
    workflows: workflowsApi(bind),
    hooks: hooksApi(bind),
    sync: syncApi(bind),
    // Not a bound method, since those start a host for work that is waiting.
    async doctor() {
      bind.checkOpen();
      return (await import("./doctor/diagnose.js")).diagnose(bind.call.site);
    },
    close() {
      bind.closed = true;
      closing ??= launcher
        .close()
        .catch((error) => Promise.reject(explainFailure(error, site.root)))
        .finally(() => site.close());
      return closing;
    },
  };
}
