// The one way to a model. An adapter, and with it its SDK, is loaded at its first request.
import { type Route, sha256 } from "@troupe/core";
import { anthropicAccount, credentialsProblem, keyProblem } from "./anthropic/credentials.js";
import { contextWindowOf } from "./anthropic/limits.js";
import { sdkProblem } from "./clouds/sdks.js";
import type { Access } from "./model/access.js";
import type { Model, Problem, Respond } from "./model/model.js";

/** A server of Chat Completions does not say how much its model reads, and few read less than this. */
const USUAL_CONTEXT_WINDOW = 32_768;

/** Equal for requests that share a rate limit. It is a short digest, so it may be stored. */
export function accountOf({ route, credentials }: Omit<Access, "env">): string {
  const account = route ? [route.provider, credentials] : anthropicAccount(credentials);
  return sha256(JSON.stringify(account)).slice(-12);
}

/** Why no request can be made, if none can. */
export function accessProblem({ route, credentials }: Omit<Access, "env">): Problem | undefined {
  if (!route) return credentialsProblem(credentials);
  const { kind, keyEnv } = route.provider;
  if (keyEnv && !credentials[keyEnv]) {
    const cause = `There is no key for the provider ${route.name}`;
    return { code: "no_credentials", cause, remedy: `Set ${keyEnv}` };
  }
  const faulty = Object.keys(credentials).map((name) => keyProblem(name, credentials));
  return faulty.find(Boolean) ?? (kind === "openai" ? undefined : sdkProblem(kind));
}

/** `accessProblem` must find none before a request is made. */
export function connect(access: Access): Model {
  const { route } = access;
  return {
    account: accountOf(access),
    contextWindow(name) {
      const { contextWindow, kind } = route?.provider ?? {};
      return contextWindow ?? (kind === "openai" ? USUAL_CONTEXT_WINDOW : contextWindowOf(name));
    },
    async respond(request, options) {
      if (!route) return (await anthropic()).anthropicModel(access)(request, options);
      const respond = await adapterOf(route, access);
      const result = await respond({ ...request, model: route.id }, options);
      const named = <Part extends { model: string }>(part: Part): Part => ({
        ...part,
        model: `${route.name}/${part.model}`,
      });
      if (result.kind === "response") return named(result);
      return { ...result, billed: result.billed && named(result.billed) };
    },
  };
}

/** Caches an import. Even for a loaded module, `import` resolves the path again, which slows a quick turn. */
function once<Module>(load: () => Promise<Module>): () => Promise<Module> {
  let loaded: Promise<Module> | undefined;
  return () => (loaded ??= load());
}

const anthropic = once(() => import("./anthropic/model.js"));
const openai = once(() => import("./openai/model.js"));
const clouds = once(() => import("./clouds/model.js"));

async function adapterOf(route: Route, access: Access): Promise<Respond> {
  const { provider } = route;
  return provider.kind === "openai"
    ? (await openai()).openaiModel(route, access)
    : (await clouds()).cloudModel(route, provider, access);
}
