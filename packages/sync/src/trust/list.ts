import { TroupeError, timeText } from "@troupe/core";
import type { Reader } from "@troupe/services";
import type { Trusted } from "@troupe/store";
import { checkPerson, type HostLink, type Storage, stateFiles } from "@troupe/workspace";
import { cutOff, untilStopped } from "../border/cut-off.js";
import { workspaceKey } from "../identity/keys.js";
import { checkName, type Named, neighbourRoot, workspaceName } from "../identity/name.js";
import type { Replica } from "../replication/binding.js";
import { isPublicKey, machineIdOf } from "../wire/keys.js";
import type { TrustEntry, TrustTarget } from "./api.js";

export async function addTrust(who: Named & Reader, whom: TrustTarget): Promise<TrustEntry> {
  checkPerson(who.caller, "change whom the workspace trusts");
  return view(
    "key" in whom ? await trustMachine(who, whom.key) : trustWorkspace(who, whom.workspace),
  );
}

export function listTrust({ storage }: Reader): { trusted: TrustEntry[] } {
  return { trusted: storage.store.trust.all().map(view) };
}

export async function removeTrust(
  { storage, caller, host }: Reader & { host: HostLink },
  whom: TrustTarget,
): Promise<TrustEntry> {
  checkPerson(caller, "change whom the workspace trusts");
  const { trust } = storage.store;
  const entry =
    "key" in whom
      ? trust.get("machine", machineIdOf(checkKey(whom.key)))
      : trust.get("workspace", checkName(whom.workspace));
  if (!entry) {
    const msg = "That is not on the trust list. `nxs sync trust list` shows who is.";
    throw new TroupeError("not_found", "not_on_trust_list", msg);
  }
  const served = storage.write((store) => {
    store.trust.remove(entry.kind, entry.id);
    return entry.kind === "workspace" ? cutOff(storage, entry.id) : [];
  });
  await untilStopped({ storage, host }, served);
  return view(entry);
}

/** A workspace that has been bound may already have frames from the machine, which `admitMachine` deals with. */
async function trustMachine(replica: Replica, key: string): Promise<Trusted> {
  const { storage } = replica;
  const id = machineIdOf(checkKey(key));
  const pinKey = () => pin(storage, { kind: "machine", id, key });
  if (!storage.store.sync.binding.get()) return pinKey();
  return (await import("../replication/admit.js")).admitMachine(replica, id, pinKey);
}

export function trustWorkspace(here: Named, name: string): Trusted {
  checkName(name);
  // Trust is of use only both ways, and the other side can only trust a workspace that has a name.
  if (name === workspaceName(here)) {
    const msg = `${name} is this workspace. Name the other one, whose \`nxs name\` prints it.`;
    throw new TroupeError("validation", "own_workspace", msg);
  }
  const { key } = workspaceKey(stateFiles(neighbourRoot(here, name), here.env));
  return pin(here.storage, { kind: "workspace", id: name, key });
}

/** Pinning the same key again changes nothing. */
function pin(storage: Storage, whom: Omit<Trusted, "since">): Trusted {
  return storage.write(({ trust }) => {
    const known = trust.get(whom.kind, whom.id);
    if (known?.key === whom.key) return known;
    const entry = { ...whom, since: storage.clock.now() };
    trust.put(entry);
    return entry;
  });
}

function checkKey(key: string): string {
  if (isPublicKey(key)) return key;
  const msg =
    "A machine's key is `ed25519:` and 43 characters, as `nxs sync key` prints it there. For a workspace, use --workspace OWNER/REPO.";
  throw new TroupeError("validation", "invalid_key", msg);
}

function view({ kind, id, key, since }: Trusted): TrustEntry {
  return { kind, id, key, since: timeText(since) };
}
