import { dirname } from "node:path";
import { generateKey, type Signer, signerOf } from "@troupe/sync/keys";

const keys = new Map<string, Signer>();

/** Real keys, so envelopes are signed and checked. No decision depends on their bytes. */
export function keyOf(root: string): Signer {
  const key = keys.get(root) ?? signerOf(generateKey());
  keys.set(root, key);
  return key;
}

export const workspaceKey = ({ folder }: { folder: string }): Signer => keyOf(dirname(folder));
export const storedName = (root: string): string => root.slice(1);
export const workspaceName = ({ root }: { root: string }): string => storedName(root);
