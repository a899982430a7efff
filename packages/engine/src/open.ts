import type { Workspace, WorkspaceOptions } from "./api/workspace.js";
import { offersOf } from "./app/app.js";
import { readApp } from "./app/read-app.js";
import { boardApi } from "./board/index.js";
import { chatApi } from "./chat/index.js";
import { eventsApi } from "./events/index.js";
import { hooksApi } from "./hooks/index.js";
import { backgroundLauncher, inProcessLauncher } from "./host/launchers.js";
import { linkToHost } from "./host/link.js";
import { identityApi } from "./identity/index.js";
import { memoryApi } from "./memory/index.js";
import { rulesApi } from "./rules/index.js";
import { setupApi } from "./setup/index.js";
import { teamApi } from "./team/index.js";
import { usageApi } from "./usage/index.js";
import { workflowsApi } from "./workflows/index.js";
import { identify } from "./workspace/caller.js";
import { explainFailure } from "./workspace/failures.js";
import { locateWorkspace } from "./workspace/locate.js";
import { Binder } from "./workspace/services.js";
import { Site } from "./workspace/site.js";

/** Opens the workspace that a folder belongs to. Nothing is created or started until it is needed. */
export async function openWorkspace(options: WorkspaceOptions = {}): Promise<Workspace> {
  const { cwd = ".", env = process.env } = options;
  let site: Site | undefined;
  try {
    site = new Site(locateWorkspace(cwd, env), env);
    site.app = await readApp(options);
    return workspaceOn(site, options);
  } catch (error) {
    site?.close();
    throw explainFailure(error, site?.root ?? cwd);
  }
}

function workspaceOn(site: Site, options: WorkspaceOptions): Workspace {
  const inProcess = options.host === "in-process" || offersOf(site.app).length > 0;
  const launcher = (inProcess ? inProcessLauncher : backgroundLauncher)(site);
  const host = linkToHost(site, launcher);
  const bind = new Binder({ site, caller: identify(site), host, options });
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
    async close() {
      if (bind.closed) return;
      bind.closed = true;
      await launcher.close();
      site.close();
    },
  };
}
