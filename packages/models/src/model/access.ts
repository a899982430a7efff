import type { Route } from "@troupe/core";

/** The variables that hold the key of one provider. They are never stored. */
export type Credentials = Record<string, string>;

export type Variables = Record<string, string | undefined>;

/** All that a model is reached with. Nothing is taken from the process's own environment. */
export interface Access {
  /** Absent for Anthropic's own API. */
  route?: Route | undefined;
  credentials: Credentials;
  /** The operation's environment. It names the proxy, the extra certificates and a cloud's profile. */
  env: Variables;
}

const MOST_CLIENTS = 16;

/** A cache of clients, so that sessions with equal settings share one. */
export function sharedClients<Client>() {
  const clients = new Map<string, Client>();
  return (settings: unknown, create: () => Client): Client => {
    const key = JSON.stringify(settings);
    const client = clients.get(key) ?? create();
    if (!clients.has(key) && clients.size >= MOST_CLIENTS) clients.clear();
    clients.set(key, client);
    return client;
  };
}

/** Options for every SDK. Without them, an SDK would retry silently, and separately for each session. */
export const QUIET = { maxRetries: 0, logLevel: "off" } as const;

/** Replaces the headers that an SDK has read from the process's environment. An option would only add to them. */
export function withOnlyHeaders<Client extends object>(
  client: Client,
  headers: Record<string, string | null>,
): Client {
  (client as { _options: { defaultHeaders: unknown } })._options.defaultHeaders = headers;
  return client;
}
