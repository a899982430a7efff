import type { Storage } from "@troupe/workspace";
import { workspaceKey } from "../identity/keys.js";
import { storedName } from "../identity/registrations.js";
import { notTrusted } from "../wire/envelope.js";

/** Whether `truster` has pinned the key that `other` holds now. */
export function trusts(truster: Storage, other: Storage): boolean {
  const pinned = pinnedKey(truster, nameOf(other));
  return pinned !== undefined && pinned === workspaceKey(other.files).key;
}

export function checkTrusts(truster: Storage, other: Storage): void {
  if (trusts(truster, other)) return;
  throw notTrusted(nameOf(truster), nameOf(other), pinnedKey(truster, nameOf(other)));
}

export function pinnedKey({ store }: Storage, name: string): string | undefined {
  return store.trust.get("workspace", name)?.key;
}

/** A workspace that has no name yet is on no trust list, and its folder's path is used instead. */
export function nameOf({ root, files }: Storage): string {
  return storedName(files) ?? root;
}
