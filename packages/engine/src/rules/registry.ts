import { throwOnErrors } from "@troupe/core";
import { type Gateway, loadGateway } from "@troupe/declarations/rules";
import { type Registry, registryOf } from "@troupe/registry";
import { givenPath } from "../inputs.js";
import { withParseCache } from "../team/parse-cache.js";
import type { Call } from "../workspace/call.js";

type Scope = Pick<Call, "site" | "options">;

/** The gateway's files as they are on disk now, with their problems. */
export async function readGateway(
  scope: Scope,
  cacheFor: "rules" | "hook" = "rules",
): Promise<Gateway> {
  const { root, files, env } = scope.site;
  const { config } = scope.options;
  const file = config === undefined ? undefined : givenPath(scope, config);
  return withParseCache(files, cacheFor, (cache) =>
    loadGateway({ root, file, home: env.HOME, cache }),
  );
}

interface Held {
  registry?: Registry;
  /** Loads take turns, so that a slow one never replaces a later one. */
  turn: Promise<unknown>;
}

const held = new WeakMap<Call["site"], Held>();

/** The registry of an open workspace. It fails while the files have an error and none has loaded. */
export async function currentRegistry(scope: Scope): Promise<Registry> {
  const loaded = held.get(scope.site)?.registry;
  return loaded ?? swap(scope, async (current) => current ?? load(scope));
}

export const hasRegistry = ({ site }: Scope): boolean => !!held.get(site)?.registry;

/** Replaces it with the files as they are now. If they have an error, this fails and the old one stays. */
export function reloadRegistry(scope: Scope): Promise<Registry> {
  return swap(scope, () => load(scope));
}

function swap({ site }: Scope, next: (current?: Registry) => Promise<Registry>): Promise<Registry> {
  const state = held.get(site) ?? { turn: Promise.resolve() };
  held.set(site, state);
  const swapped = state.turn.then(async () => {
    state.registry = await next(state.registry);
    return state.registry;
  });
  state.turn = swapped.catch(() => {});
  return swapped;
}

async function load(scope: Scope): Promise<Registry> {
  const gateway = await readGateway(scope);
  throwOnErrors("invalid_config", gateway.diagnostics);
  return registryOf(gateway);
}
