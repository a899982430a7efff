import {
  type App,
  checkHandler,
  Edits,
  Environments,
  Host,
  type HostFactory,
  hostApp,
  landingHandler,
  Notifier,
  preconditionHandler,
  serve,
  turnHandlers,
  Worktrees,
  worktreeHandler,
} from "@troupe/host";
import { NO_APP } from "@troupe/host/app";
import { answerIn, workBoard } from "@troupe/services";
import type { Nudge, Supplies } from "@troupe/workspace";
import {
  type Caller,
  type Handlers,
  type HostLink,
  handedEnvironment,
  type Launcher,
  linkToHost,
  type OpenWorkspace,
  pauseOf,
  type Serving,
  type Task,
} from "@troupe/workspace";
import { callerIn } from "./callers.js";

/** Whatever follows a persona's answer is done in the name of whoever set the workflow moving. */
const HOST: Caller = { kind: "person", name: "__host__", chosen: false };

/** Replaces the notifier in a test of the team. */
const TELLS_NOBODY = { async run() {}, poke() {}, isBusy: false, hasNews: () => false };

// Few workspaces need these, so they are loaded when the first such effect comes.
const border = () => import("@troupe/sync/border");
const replication = () => import("@troupe/sync/replication");
const workflows = () => import("@troupe/services/workflows");

/** Serves as the workspace's host for as long as there is work, unless another process already does. */
export function serveWorkspace(
  workspace: OpenWorkspace,
  options: Serving & { supplies: Supplies },
  app: App = NO_APP,
) {
  return serve(workspace.storage, hostFactory(workspace, app), options);
}

/** Makes an app that brings tools or a runtime the workspace's host, until it is closed. */
export function serveApp(workspace: OpenWorkspace, caller: Caller, app: App): Promise<Launcher> {
  return hostApp(workspace, caller, hostFactory(workspace, app), app);
}

export function hostFactory(workspace: OpenWorkspace, app: App = NO_APP): HostFactory {
  return (options) => {
    // A caller inside the host reaches it directly, and has no credentials to bring.
    const launcher = { host: { hear: (nudge: Nudge) => host.hear(nudge) }, launch() {} };
    const linkFor = (env?: OpenWorkspace["env"]) =>
      linkToHost(workspace.storage, { credentials: {}, env }, launcher);
    const { storage, env } = workspace;
    const environments = new Environments(storage, options.keyring, env);
    const handlers = handlersOf(workspace, app, environments, linkFor);
    const follower = app.scripted ? TELLS_NOBODY : new Notifier(workspace, environments);
    const host: Host = new Host(storage, handlers, {
      ...options,
      env,
      offers: app.offers,
      follower,
    });
    return host;
  };
}

/** A handler for each kind of effect. The compiler proves that none is missing. */
function handlersOf(
  workspace: OpenWorkspace,
  app: App,
  environments: Environments,
  linkFor: (env?: OpenWorkspace["env"]) => HostLink,
): Handlers {
  const { senderFor } = callerIn(workspace, HOST, linkFor());
  const { keyring } = environments;
  const worktrees = new Worktrees(workspace, senderFor);
  const edits = new Edits(workspace, app.logger);
  const across = <Effect>(task: Task<Effect>) => ({
    ...task,
    here: workspace,
    loan: () => ({
      credentials: { ...keyring.lend(task.operation), ...environments.keysOf(task.operation) },
      environment: handedEnvironment(environments.known(task.operation) ?? workspace.env),
    }),
  });
  return {
    ...turnHandlers(workspace, { app, keyring, environments, worktrees, edits, senderFor }),
    "run-preconditions": preconditionHandler(worktrees, environments),
    "tend-worktree": worktreeHandler(worktrees, environments),
    "run-check": checkHandler(worktrees, environments, edits),
    land: landingHandler(worktrees, environments),
    "work-board": {
      run: ({ operation, signal }) => workBoard(workspace.storage, operation, signal),
    },
    cross: { run: async (task) => (await border()).cross(across(task)) },
    "check-border": { run: async (task) => (await border()).watchBorder(across(task)) },
    "check-line": { run: async (task) => (await border()).checkLine(across(task)) },
    adopt: { run: async ({ operation }) => (await replication()).adopt(workspace, operation) },
    "take-answer": {
      outlivesEffect: true,
      isReady: (_, { thread }) =>
        !pauseOf(workspace.storage.store, thread) &&
        answerIn(workspace.storage, thread) !== undefined,
      async run({ operation: instance, effect, signal }) {
        // What follows an answer runs in the environment of the work that gave it.
        const env = await environments.withKeys(effect.thread, signal);
        const host = callerIn({ ...workspace, env }, HOST, linkFor(env));
        await (await workflows()).takeAnswer(host, instance, signal);
      },
    },
  };
}
