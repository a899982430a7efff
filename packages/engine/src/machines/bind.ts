import { hostname } from "node:os";
import { TroupeError } from "@troupe/core";
import { MACHINE_NAME, machineIdOf } from "@troupe/sync";
import type { BindRequest, Bound, SyncPass } from "../api/machines.js";
import { machineKey } from "../identity/keys.js";
import { workspaceName } from "../identity/name.js";
import { givenPath } from "../inputs.js";
import type { Call } from "../workspace/call.js";
import type { Site } from "../workspace/site.js";
import { bindingOf, type LiveBinding, requireBinding } from "./binding.js";
import { signerFor } from "./link.js";
import { announce } from "./orders.js";
import { pass } from "./pass.js";
import { FORGED, refusedFrom, UNREACHABLE } from "./problems.js";
import { START_OVER } from "./pull.js";

const MOST_REPLICAS = 5;

/** Nothing is stored unless the server lets this machine in, and has or makes the stream. */
export async function bind(call: Call, request: BindRequest): Promise<Bound> {
  const { site, caller } = call;
  const server = serverOf(call, request);
  const former = site.store.sync.binding.get();
  const { key } = signerFor(site, former?.machine);
  const machine = machineIdOf(key);
  const name = checkMachineName(request.machineName ?? nameOf(site, machine));
  const workspace = workspaceName(site);
  if (former && former.workspace !== workspace) {
    const msg = `This database has synced as ${former.workspace}, and cannot join ${workspace}. Run \`nxs name ${former.workspace}\`, or move .nxs away to start afresh.`;
    throw new TroupeError("conflict", "workspace_renamed", msg);
  }
  await checkServer(server, workspace);

  site.write(({ sync }) => {
    if (sync.binding.get()) sync.binding.update({ server });
    else sync.binding.create({ copy: site.ids("event"), machine, workspace, server });
    if (sync.machines.get(machine)?.name === name) return;
    sync.machines.put(machine, { name });
    announce(site, caller.name, { type: "machine-named", name });
  });
  return { workspace, servers: server.urls, machine, name, key, ...(await now(site)) };
}

export function unbind(site: Site): { was_bound: boolean } {
  if (!bindingOf(site)) return { was_bound: false };
  site.write(({ sync }) => {
    sync.binding.update({ server: null });
    sync.problems.clear(UNREACHABLE);
  });
  return { was_bound: true };
}

export function ownKey(site: Site) {
  const { key } = machineKey(site.env);
  const machine = machineIdOf(key);
  return { machine, name: nameOf(site, machine), key };
}

/** What was refused has no remedy here, so it is forgotten once this has reported it. */
export async function now(site: Site, { resend = false } = {}): Promise<SyncPass> {
  requireBinding(site);
  if (resend) site.write(({ sync }) => sync.binding.update(START_OVER));
  const counts = await pass(site);
  return site.write(({ sync }) => {
    const problems = sync.problems.all();
    sync.problems.clear(FORGED);
    for (const { id } of sync.machines.all()) sync.problems.clear(refusedFrom(id));
    return { ...counts, problems };
  });
}

async function checkServer(server: LiveBinding["server"], workspace: string): Promise<void> {
  const { openRelay } = await import("@troupe/sync/nats");
  const relay = await openRelay(server, workspace);
  await relay.look().finally(relay.close);
}

function nameOf({ store }: Site, machine: string): string {
  const [host = ""] = hostname().split(".");
  return store.sync.machines.get(machine)?.name ?? (MACHINE_NAME.test(host) ? host : "machine");
}

function checkMachineName(name: string): string {
  if (MACHINE_NAME.test(name)) return name;
  const msg =
    "A machine's name is up to 63 letters, digits, dots, hyphens and underscores. It starts with a letter or digit, and not with mc_.";
  throw new TroupeError("validation", "invalid_machine_name", msg);
}

function serverOf(call: Call, { servers, replicas = 1, credentials, tlsCa }: BindRequest) {
  if (!Number.isInteger(replicas) || replicas < 1 || replicas > MOST_REPLICAS) {
    const msg = `--replicas is a whole number from 1 to ${MOST_REPLICAS}.`;
    throw new TroupeError("validation", "invalid_replicas", msg);
  }
  return {
    urls: (servers.length > 0 ? servers : [""]).map(checkUrl),
    replicas,
    ...(credentials !== undefined && { credentials: givenPath(call, credentials) }),
    ...(tlsCa !== undefined && { tlsCa: givenPath(call, tlsCa) }),
  };
}

/** The text is not repeated, since it may hold a password. */
function checkUrl(text: string): string {
  const url = URL.parse(text.trim());
  if (url?.username || url?.password) {
    const msg = "A password in the URL would be stored and shown. Use --creds FILE instead.";
    throw new TroupeError("validation", "password_in_url", msg);
  }
  if (url?.host && /^(nats|tls):$/.test(url.protocol)) return `${url.protocol}//${url.host}`;
  const msg = "A server is nats://HOST:PORT or tls://HOST:PORT. Put commas between several.";
  throw new TroupeError("validation", "invalid_server", msg);
}
