import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { sha256 } from "@troupe/core";

const cleared = new Set<string>();

/**
 * A folder that no sandbox sees, but for what its rules reveal. Its path is short enough for a socket. An owner has one
 * process at a time, so its folders that exist at the first call were left by a dead process, and are removed.
 */
export function privateFolder(owner: string): { path: string; remove(): Promise<void> } {
  const prefix = `troupe-${sha256(owner).slice(-10)}-`;
  for (const name of cleared.has(owner) ? [] : readdirSync("/tmp")) {
    if (name.startsWith(prefix)) removeFolder(join("/tmp", name)).catch(() => {});
  }
  cleared.add(owner);
  const path = realpathSync(mkdtempSync(join("/tmp", prefix)));
  return { path, remove: () => removeFolder(path) };
}

/** The folder is given by its real path, and is removed afterwards. */
export function inNewFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "nxs-")));
  return work(folder).finally(() => removeFolder(folder));
}

/** Some tools leave folders that may not be written. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = () => rm(folder, { recursive: true, force: true });
  await remove().catch(async () => {
    await promisify(execFile)("/bin/chmod", ["-R", "u+rwX", folder]);
    await remove();
  });
}
