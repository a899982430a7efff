type Variables = Record<string, string | undefined>;

const PROXIES = ["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY"];
const CERTIFICATES = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"];
const MOST_KEPT = 16;

/** Keyed by their network variables, so that requests share their connections. */
const fetches = new Map<string, Promise<typeof fetch>>();

/** The variables of an environment that say how to reach the network. */
export function networkVariables(env: Variables): Record<string, string> {
  const names = [...PROXIES, "no_proxy", "NO_PROXY", ...CERTIFICATES];
  return Object.fromEntries(
    names.flatMap((name) => (env[name]?.trim() ? [[name, env[name].trim()]] : [])),
  );
}

/**
 * A `fetch` that honours this environment, which Node's own does not. It uses `HTTPS_PROXY` and `HTTP_PROXY`,
 * except for loopback and what `NO_PROXY` names, and trusts the certificates in `NODE_EXTRA_CA_CERTS` and
 * `SSL_CERT_FILE` besides Node's. With none of them set it is Node's own, and nothing is loaded. Give it an
 * address, not a `Request`. A faulty variable makes the request reject.
 */
export function fetchFor(env: Variables): typeof fetch {
  const variables = networkVariables(env);
  if (![...PROXIES, ...CERTIFICATES].some((name) => name in variables)) return fetch;
  const key = JSON.stringify(variables);
  return async (address, init) => {
    if (fetches.size >= MOST_KEPT) fetches.clear();
    const found =
      fetches.get(key) ?? import("./routes.js").then(({ routedFetch }) => routedFetch(variables));
    fetches.set(key, found);
    found.catch(() => fetches.delete(key));
    return (await found)(address, init);
  };
}
