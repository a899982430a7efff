import { notTrusted } from "@troupe/sync/envelope";
import { workspaceKey } from "../identity/keys.js";
import { storedName } from "../identity/registrations.js";
import type { Site } from "../workspace/site.js";

/** Whether `truster` has pinned the key that `other` holds now. */
export function trusts(truster: Site, other: Site): boolean {
  const pinned = pinnedKey(truster, nameOf(other));
  return pinned !== undefined && pinned === workspaceKey(other.files).key;
}

export function checkTrusts(truster: Site, other: Site): void {
  if (trusts(truster, other)) return;
  throw notTrusted(nameOf(truster), nameOf(other), pinnedKey(truster, nameOf(other)));
}

export function pinnedKey({ store }: Site, name: string): string | undefined {
  return store.trust.get("workspace", name)?.key;
}

/** A workspace that has no name yet is on nobody's list, and is called by its folder. */
export function nameOf({ root }: Site): string {
  return storedName(root) ?? root;
}
