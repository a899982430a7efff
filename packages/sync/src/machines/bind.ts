import { hostname } from "node:os";
import { resolve } from "node:path";
import { TroupeError } from "@troupe/core";
import type { Caller, Storage } from "@troupe/workspace";
import { machineKey } from "../identity/keys.js";
import { type Named, workspaceName } from "../identity/name.js";
import {
  bindingOf,
  FORGED,
  type LiveBinding,
  type Replica,
  refusedFrom,
  requireBinding,
  UNREACHABLE,
} from "../replication/binding.js";
import { signerFor } from "../replication/link.js";
import { announce } from "../replication/orders.js";
import { pass } from "../replication/pass.js";
import { START_OVER } from "../replication/pull.js";
import { MACHINE_NAME, machineIdOf } from "../wire/keys.js";
import type { BindRequest, Bound, SyncPass } from "./api.js";

const MOST_REPLICAS = 5;

/** `cwd` is the folder that a relative path is taken from. */
export type SyncCaller = Named & { caller: Caller; cwd: string };

/** Nothing is stored unless the server lets this machine in, and has or makes the stream. */
export async function bind(who: SyncCaller, request: BindRequest): Promise<Bound> {
  const { storage, caller } = who;
  const server = serverOf(who.cwd, request);
  const former = storage.store.sync.binding.get();
  const { key } = signerFor(who, former?.machine);
  const machine = machineIdOf(key);
  const name = checkMachineName(request.machineName ?? nameOf(storage, machine));
  const workspace = workspaceName(who);
  if (former && former.workspace !== workspace) {
    const msg = `This database has synced as ${former.workspace}, and cannot join ${workspace}. Run \`nxs name ${former.workspace}\`, or start afresh as \`nxc guide settings\` says.`;
    throw new TroupeError("conflict", "workspace_renamed", msg);
  }
  await checkServer(server, workspace);

  storage.write(({ sync }) => {
    if (sync.binding.get()) sync.binding.update({ server });
    else sync.binding.create({ copy: storage.ids("event"), machine, workspace, server });
    if (sync.machines.get(machine)?.name === name) return;
    sync.machines.put(machine, { name });
    announce(storage, caller.name, { type: "machine-named", name });
  });
  return { workspace, servers: server.urls, machine, name, key, ...(await now(who)) };
}

export function unbind({ storage }: Pick<Replica, "storage">): { was_bound: boolean } {
  if (!bindingOf(storage)) return { was_bound: false };
  storage.write(({ sync }) => {
    sync.binding.update({ server: null });
    sync.problems.clear(UNREACHABLE);
  });
  return { was_bound: true };
}

export function ownKey({ storage, env }: Replica) {
  const { key } = machineKey(env);
  const machine = machineIdOf(key);
  return { machine, name: nameOf(storage, machine), key };
}

/** Syncs once. Problems about refused messages cannot be fixed here, so they are cleared once reported. */
export async function now(replica: Replica, { resend = false } = {}): Promise<SyncPass> {
  const { storage } = replica;
  requireBinding(storage);
  if (resend) storage.write(({ sync }) => sync.binding.update(START_OVER));
  const counts = await pass(replica);
  return storage.write(({ sync }) => {
    const problems = sync.problems.all();
    sync.problems.clear(FORGED);
    for (const { id } of sync.machines.all()) sync.problems.clear(refusedFrom(id));
    return { ...counts, problems };
  });
}

async function checkServer(server: LiveBinding["server"], workspace: string): Promise<void> {
  const { openRelay } = await import("../nats/relay.js");
  const relay = await openRelay(server, workspace);
  await relay.look().finally(relay.close);
}

function nameOf({ store }: Storage, machine: string): string {
  const [host = ""] = hostname().split(".");
  return store.sync.machines.get(machine)?.name ?? (MACHINE_NAME.test(host) ? host : "machine");
}

function checkMachineName(name: string): string {
  if (MACHINE_NAME.test(name)) return name;
  const msg =
    "A machine's name is up to 63 letters, digits, dots, hyphens and underscores. It starts with a letter or digit, and not with mc_.";
  throw new TroupeError("validation", "invalid_machine_name", msg);
}

function serverOf(cwd: string, request: BindRequest) {
  const { servers, replicas = 1, tlsCa, plainText } = request;
  if (!Number.isInteger(replicas) || replicas < 1 || replicas > MOST_REPLICAS) {
    const msg = `--replicas is a whole number from 1 to ${MOST_REPLICAS}.`;
    throw new TroupeError("validation", "invalid_replicas", msg);
  }
  // A password may hold a comma or a slash, so check for one before any URL is parsed.
  if (servers.some((text) => text.includes("@"))) {
    const msg =
      "A password or token in the URL would be stored and shown. Use --token-file FILE, or --user NAME with --password-file FILE.";
    throw new TroupeError("validation", "password_in_url", msg);
  }
  const urls = (servers.length > 0 ? servers : [""]).map(checkUrl);
  if (plainText && (tlsCa !== undefined || urls.some((url) => url.startsWith("tls:")))) {
    const msg = "--plain-text contradicts tls:// and --tls-ca, which require TLS. Leave one out.";
    throw new TroupeError("validation", "plain_text_with_tls", msg);
  }
  return {
    urls,
    replicas,
    ...loginOf(cwd, request),
    ...(tlsCa !== undefined && { tlsCa: resolve(cwd, tlsCa) }),
    ...(plainText === true && { plainText }),
  };
}

function loginOf(cwd: string, { credentials, tokenFile, user, passwordFile }: BindRequest) {
  const ways = [credentials, tokenFile, passwordFile].filter((file) => file !== undefined);
  if (ways.length > 1 || (user === undefined) !== (passwordFile === undefined)) {
    const msg = "Give one of --creds, --token-file, or --user together with --password-file.";
    throw new TroupeError("validation", "invalid_login", msg);
  }
  return {
    ...(credentials !== undefined && { credentials: resolve(cwd, credentials) }),
    ...(tokenFile !== undefined && { tokenFile: resolve(cwd, tokenFile) }),
    ...(passwordFile !== undefined && { user, passwordFile: resolve(cwd, passwordFile) }),
  };
}

/** The error does not quote the URL, since it may hold a password. */
function checkUrl(text: string): string {
  const url = URL.parse(text.trim());
  if (url?.host && /^(nats|tls):$/.test(url.protocol)) return `${url.protocol}//${url.host}`;
  const msg = "A server is nats://HOST:PORT or tls://HOST:PORT. Put commas between several.";
  throw new TroupeError("validation", "invalid_server", msg);
}
