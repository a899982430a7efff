import type { Environment } from "@troupe/exec";
import { type Credentials, hasCredentials } from "@troupe/models";
import { ask } from "../places/socket.js";
import type { Storage } from "../storage/storage.js";
import type { HandedEnvironment } from "./environment.js";
import { handedEnvironment } from "./environment.js";

/** What a host needs but may not store, so its callers hand it over. */
export interface Supplies {
  credentials: Credentials;
  /** By operation: credentials that another workspace has lent for that one alone. */
  lent?: Record<string, Credentials>;
  environments?: HandedEnvironment[];
}

/** Tells the host to look at the outbox. */
export interface Nudge extends Supplies {
  /** Whether the credentials replace the host's. Otherwise they are used only if it has none. */
  replace: boolean;
  /** The caller is an app that brings tools or a runtime, and wants the host's role. */
  takeOver?: true;
  /** Names of variables that hold providers' keys. The host answers with those that it has. */
  asks?: string[];
}

export interface HostState {
  pid: number;
  hasCredentials: boolean;
  /** The operations that it has been lent credentials for. */
  lent?: string[];
  /** Whether it is still ending processes that no operation wants any more. */
  clearing: boolean;
  /** Those of the variables asked for that its own environment has. */
  holds?: string[];
  /** The tools and runtimes of the app that it runs in. */
  offers?: readonly string[];
}

/** The host's state, or undefined if none answers. */
export const nudge = (file: string, message: Nudge) => ask<HostState>(file, message);

/** A host that runs in this process, and so needs no socket. */
export interface LocalHost {
  hear(nudge: Nudge): HostState;
}

/** A way to get a host running. */
export interface Launcher {
  /** Starts one, unless the last one that it started is still there. Throws if hosts keep failing. */
  launch(supplies: Supplies): void;
  /** The host, while it runs in this process. */
  readonly host?: LocalHost | undefined;
  /** The tools and runtimes that a host which it starts would have. */
  readonly offers?: readonly string[];
  close(): Promise<void>;
}

/** What keeps a turn from running just now, whatever its operation says. */
export type Obstacle = "a_host" | "credentials" | undefined;

/**
 * How many earlier environments are kept. An app may change its own between concurrent calls, before any host is up.
 */
const MOST_BROUGHT = 16;

export type HostLink = ReturnType<typeof linkToHost>;

/** A caller's side of the workspace's host. `env` is the one that the caller's work is to run in. */
export function linkToHost(
  storage: Storage,
  { env, ...given }: Supplies & { env?: Environment },
  launcher: Omit<Launcher, "close">,
) {
  const own = hasCredentials(given.credentials);
  const supplies = { ...given };
  const greet = (replace: boolean, offered: Omit<Nudge, "replace"> = supplies) =>
    launcher.host?.hear({ ...offered, replace }) ??
    nudge(storage.files.hostSocket, { ...offered, replace });
  let offers: readonly string[] = [];
  let lent: readonly string[] = [];
  const hasProcesses = () => storage.store.processGroups.all().length > 0;
  // Only a host can keep an environment for work that has to wait for the working copy.
  const hasQueued = () =>
    !!supplies.environments && storage.store.environments.awaitedKeys().length > 0;
  const hasUnsent = () => storage.store.notifyCursors.needHost(storage.clock.now());
  const isNeeded = () =>
    storage.hasDatabase &&
    (!storage.store.outbox.isEmpty() || hasProcesses() || hasQueued() || hasUnsent());

  /** Nudges the host, or starts one if work is waiting. It does not wait for that one to be up. */
  async function attend(): Promise<{ pid?: number; obstacle: Obstacle }> {
    const state = await greet(false);
    offers = (state ?? launcher).offers ?? [];
    lent = state?.lent ?? [];
    if (state)
      return { pid: state.pid, obstacle: state.hasCredentials ? undefined : "credentials" };
    if (isNeeded()) launcher.launch(supplies);
    return { obstacle: own ? "a_host" : "credentials" };
  }

  return {
    attend,
    bringsKey: own,

    /** Like `attend`, but costs nothing while no work is waiting. */
    async attendIfNeeded(): Promise<void> {
      if (isNeeded()) await attend();
    },

    /** The tools and runtimes of the host that `attend` last found. */
    offers: () => offers,

    /** Whether that host has been lent credentials for this operation. */
    isLent: (operation: string) => lent.includes(operation),

    /** The caller's environment as it is now. Whichever host the caller reaches from here on is handed it. */
    bringEnvironment(): HandedEnvironment | undefined {
      const handed = env && handedEnvironment(env);
      const others = supplies.environments?.filter(({ key }) => key !== handed?.key) ?? [];
      if (handed) supplies.environments = [...others.slice(-MOST_BROUGHT), handed];
      return handed;
    },

    /** Whether processes that nobody wants any more may still be running. */
    isClearing: async (): Promise<boolean> => (await greet(false))?.clearing ?? hasProcesses(),

    /** Whether no host has a key. The check does not hand over the caller's key. */
    lacksKey: async (): Promise<boolean> =>
      !(await greet(false, { credentials: {} }))?.hasCredentials,
    /** Those of these variables that neither the caller nor a running host has. */
    async lacking(names: string[]): Promise<string[]> {
      const asks = names.filter((name) => !env?.[name]?.trim());
      const state = asks.length > 0 ? await greet(false, { credentials: {}, asks }) : undefined;
      return asks.filter((name) => !state?.holds?.includes(name));
    },
    /** Gives a running host the caller's credentials. True if either of the two has any. */
    async handOverCredentials(): Promise<boolean> {
      return (await greet(true))?.hasCredentials ?? own;
    },
  };
}
