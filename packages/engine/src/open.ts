import { resolve } from "node:path";
import { TroupeError } from "@troupe/core";
import type { App } from "@troupe/host";
import { readApp } from "@troupe/host/app";
import { modelVariables } from "@troupe/models";
import {
  Binder,
  boardApi,
  chatApi,
  eventsApi,
  hooksApi,
  memoryApi,
  rulesApi,
  schedulesApi,
  setupApi,
  teamApi,
  usageApi,
  workApi,
  workflowsApi,
} from "@troupe/services";
import { identityApi, inspectSync, syncApi } from "@troupe/sync";
import {
  backgroundLauncher,
  type Caller,
  explainFailure,
  identify,
  inProcessLauncher,
  type Launcher,
  linkToHost,
  locateWorkspace,
  type OpenWorkspace,
  workspaceAt,
} from "@troupe/workspace";
import type { Workspace, WorkspaceOptions } from "./api.js";
import { callerIn } from "./callers.js";

/**
 * Opens the workspace that a folder belongs to. Nothing is created or started until it is needed, but an
 * app that brings tools or a runtime becomes the host at once.
 */
export async function openWorkspace(options: WorkspaceOptions = {}): Promise<Workspace> {
  const { cwd = ".", env = process.env } = options;
  let workspace: OpenWorkspace | undefined;
  try {
    const config = options.config === undefined ? undefined : resolve(cwd, options.config);
    workspace = workspaceAt(locateWorkspace(cwd, env), env, { config });
    const app = await readApp(options);
    if (options.host === "on-demand" && app.offers.length > 0) {
      const msg = 'Tools and runtimes run in this process. Leave out host: "on-demand".';
      throw new TroupeError("validation", "conflicting_options", msg);
    }
    const caller = identify(workspace.storage, env);
    const launcher = await launcherFor(workspace, caller, app, options);
    return apiOf(workspace, caller, launcher, { cwd: resolve(cwd), passive: options.passive, app });
  } catch (error) {
    workspace?.storage.close();
    throw explainFailure(error, workspace?.storage.files ?? cwd);
  }
}

async function launcherFor(
  workspace: OpenWorkspace,
  caller: Caller,
  app: App,
  { host }: WorkspaceOptions,
): Promise<Launcher> {
  const hosting = () => import("./handlers.js");
  if (app.offers.length > 0) return (await hosting()).serveApp(workspace, caller, app);
  if (host !== "in-process") return backgroundLauncher(workspace.storage, workspace.env);
  return inProcessLauncher(async (serving) =>
    (await hosting()).serveWorkspace(workspace, serving, app),
  );
}

function apiOf(
  workspace: OpenWorkspace,
  caller: Caller,
  launcher: Launcher,
  { cwd, passive, app }: { cwd: string; passive: boolean | undefined; app: App },
): Workspace {
  const { storage, env } = workspace;
  const { root, files } = storage;
  const host = linkToHost(storage, { credentials: modelVariables(env), env }, launcher);
  let closing: Promise<void> | undefined;

  function checkOpen(): void {
    // A tool call that `close` is waiting for may need the workspace, so it stays usable until that call ends.
    if (closing && !app.calls?.running)
      throw new TroupeError("refused", "workspace_closed", "This workspace has been closed.");
    storage.checkInPlace();
  }

  /** A call of any kind leaves a host running if work is waiting, which brings a dead one back. */
  async function afterCall(): Promise<void> {
    // The call's writes are stored even if no host can start. `wait` and `status` report that failure.
    if (!closing && !passive) await host.attendIfNeeded().catch(() => {});
  }

  const context = { ...callerIn(workspace, caller, host), cwd, files };
  const bind = new Binder(context, { checkOpen, afterCall });
  // A test has a host of its own, and starts none for this workspace.
  const testing = new Binder(context, { checkOpen, async afterCall() {} });
  const teamTests = () => import("./team-tests.js");
  return {
    root,
    ...setupApi(bind),
    ...teamApi(bind),
    ...chatApi(bind),
    ...workApi(bind),
    ...usageApi(bind),
    ...schedulesApi(bind),
    ...identityApi(bind),
    ...eventsApi(bind),
    test: testing.lazy(teamTests, ({ test }) => test),
    recordTest: testing.lazy(teamTests, ({ recordTest }) => recordTest),
    prune: bind.lazy(
      () => import("@troupe/host/prune"),
      ({ prune }) => prune,
    ),
    board: boardApi(bind),
    memory: memoryApi(bind),
    rules: rulesApi(bind),
    workflows: workflowsApi(bind),
    hooks: hooksApi(bind),
    sync: syncApi(bind),
    // Not a bound method, since those start a host for work that is waiting.
    async doctor(options) {
      checkOpen();
      return (await import("@troupe/services/doctor")).diagnose(workspace, inspectSync, options);
    },
    close() {
      closing ??= launcher
        .close()
        .catch((error) => Promise.reject(explainFailure(error, files)))
        .finally(() => storage.close());
      return closing;
    },
  };
}
