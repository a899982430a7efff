import { domainToASCII } from "node:url";
import ipaddr from "ipaddr.js";
import { matchesWildcards } from "../patterns/command.js";
import { coversEveryCall } from "../patterns/rule.js";
import { rulesOn } from "./deny-rules.js";
import { type Access, fetchPatterns } from "./grants.js";
import { ALLOWED, refuse, type Verdict } from "./verdict.js";

type Fetcher = Pick<Access, "rules" | "deny" | "mode" | "hosts">;

/** Whether `WebFetch` may ask a host, given as a URL's `hostname`. A name's addresses are for `checkAddress`. */
export function checkHost(access: Fetcher, hostname: string): Verdict {
  const host = canonical(hostname);
  const rule = ruleAgainst(access, host);
  if (rule) return refuse({ kind: "host_denied", host, rule });
  const patterns = fetchPatterns(access);
  const admits = (pattern: string) =>
    access.mode === "bypassPermissions" ||
    coversEveryCall(pattern) ||
    matchesWildcards(domainOf(pattern) ?? "", host);
  if (!patterns.some(admits)) {
    const rules = patterns.map((pattern) => `WebFetch(${pattern})`);
    return refuse({ kind: "host_not_granted", host, rules });
  }
  if (access.hosts?.some((entry) => matchesWildcards(canonical(entry), host)) === false)
    return refuse({ kind: "host_not_listed", host });
  return ipaddr.isValid(host) ? checkAddress(access, host, host) : ALLOWED;
}

/**
 * Whether `WebFetch` may connect to an address that a host's name leads to. Whoever owns a name can
 * point it anywhere, so an address that is not public needs a rule that spells it out.
 */
export function checkAddress(access: Fetcher, hostname: string, resolved: string): Verdict {
  const [host, address] = [canonical(hostname), canonical(resolved)];
  const rule = ruleAgainst(access, address);
  if (rule) return refuse({ kind: "host_denied", host: address, rule });
  const named = fetchPatterns(access).map(domainOf);
  const parsed = ipaddr.parse(address);
  const isLocalhost = host === "localhost" && parsed.range() === "loopback" && named.includes(host);
  return isPublic(parsed) || isLocalhost || named.includes(address)
    ? ALLOWED
    : refuse({ kind: "private_address", host, address });
}

/** Denying a name denies its subdomains too. A pattern that cannot be parsed denies every host. */
function ruleAgainst({ deny }: Fetcher, host: string): string | undefined {
  return rulesOn(deny, "WebFetch").find(({ pattern }) => {
    const domain = domainOf(pattern);
    return !domain || [domain, `*.${domain}`].some((one) => matchesWildcards(one, host));
  })?.entry;
}

function domainOf(pattern: string): string | undefined {
  const [, domain] = /^domain:\s*(\S+)$/.exec(pattern) ?? [];
  return domain && canonical(domain);
}

/** One spelling for each host. Empty if the text is not a host. */
function canonical(host: string): string {
  const bare = host.replace(/^\[|\]$|\.+$/g, "");
  return ipaddr.isValid(bare) ? ipaddr.process(bare).toString() : domainToASCII(bare);
}

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

function isPublic(address: ipaddr.IPv4 | ipaddr.IPv6): boolean {
  // An IPv6-only network reaches an IPv4 address through NAT64, which puts it in the last four bytes.
  if (address.range() === "rfc6052")
    return isPublic(ipaddr.fromByteArray(address.toByteArray().slice(12)));
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(GLOBAL_IPV6));
}
