import { readFileSync } from "node:fs";
import type { LookupFunction } from "node:net";
import { rootCertificates } from "node:tls";
import { errorCode, TroupeError } from "@troupe/core";
import { Agent, fetch as fetchVia, Pool, ProxyAgent } from "undici";

type Variables = Record<string, string>;

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

const faulty = (msg: string) => new TroupeError("validation", "bad_network_variable", msg);

/** The proxy is chosen for each origin, so a redirect gets its own route. `lookup` is for direct connections only. */
export function routedFetch(variables: Variables, lookup?: LookupFunction): typeof fetch {
  const tls = { ca: authorities(variables) };
  const dispatcher = new Agent({
    factory(origin) {
      const uri = proxyFor(new URL(origin), variables);
      return uri
        ? new ProxyAgent({ uri, requestTls: tls, proxyTls: tls })
        : new Pool(origin, { connect: { ...tls, ...(lookup && { lookup }) } });
    },
  });
  const routed = (address: string, init?: object) => fetchVia(address, { ...init, dispatcher });
  return routed as unknown as typeof fetch;
}

function authorities(variables: Variables): string[] | undefined {
  const extra = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"].flatMap((name) => {
    const file = variables[name];
    try {
      return file ? readFileSync(file, "utf8") : [];
    } catch (error) {
      throw faulty(`${name} names ${file}, which cannot be read: ${errorCode(error)}`);
    }
  });
  return extra.length > 0 ? [...rootCertificates, ...extra] : undefined;
}

/** As curl reads them: the lower-case name wins, and an entry of `NO_PROXY` covers its subdomains. */
export function proxyFor(url: URL, variables: Variables): string | undefined {
  const either = (name: string) => variables[name.toLowerCase()] ?? variables[name];
  const secure = url.protocol === "https:";
  const name = secure ? "HTTPS_PROXY" : "HTTP_PROXY";
  const proxy = either(name);
  if (!proxy || LOOPBACK.test(url.hostname)) return undefined;
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const places = [host, `${url.hostname}:${url.port || (secure ? 443 : 80)}`];
  const isExempt = (entry: string) => {
    const domain = entry.replace(/^\*?\./, "");
    return entry === "*" || places.some((it) => it === domain || it.endsWith(`.${domain}`));
  };
  const exempt = (either("NO_PROXY") ?? "").toLowerCase().match(/[^,\s]+/g) ?? [];
  if (exempt.some(isExempt)) return undefined;
  const uri = proxy.includes("://") ? proxy : `http://${proxy}`;
  // The value is not quoted, since it may hold a password.
  if (!/^https?:/i.test(uri) || !URL.canParse(uri)) {
    throw faulty(`${name} is not the address of an http or https proxy`);
  }
  return uri;
}
