import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { endLeftoverGroup, type ProcessGroup } from "@troupe/exec";
import { tryLock } from "@troupe/store";
import { type Storage, writeWhole } from "@troupe/workspace";

/** The proof that a living process is running a step. It is a lock, and dies with that process. */
export interface Claim {
  /** The step's key. */
  key: string;
  /** The name for a temporary folder, which goes with the claim. */
  scratch: string;
  /** Notes the command's process group, for whoever finds this process dead. */
  note(group: ProcessGroup): void;
  /** Ends the group that an earlier holder noted, if it is still running. */
  endLeftovers(): Promise<void>;
  release(): void;
}

/** Undefined while somebody else holds the claim. */
export function claim(storage: Storage, key: string): Claim | undefined {
  const folder = join(storage.files.own, "executors");
  const lockFile = join(folder, `${key}.lock`);
  // A copy of the workspace has other inodes, and so never finds the original's processes.
  const name = `${key} ${storage.store.home.get()?.inodes}`;
  const groupFile = join(folder, `${name}.json`);
  const scratch = join(tmpdir(), `troupe-${name.replace(/\W/g, "-")}`);
  mkdirSync(folder, { recursive: true });
  const lock = tryLock(lockFile);
  if (!lock) return undefined;
  return {
    key,
    scratch,
    note: (group) => writeWhole(groupFile, JSON.stringify(group)),
    async endLeftovers() {
      if (existsSync(groupFile))
        await endLeftoverGroup(JSON.parse(readFileSync(groupFile, "utf8")));
    },
    release() {
      try {
        for (const path of [scratch, groupFile, lockFile])
          rmSync(path, { force: true, recursive: true });
      } finally {
        lock.release();
      }
    },
  };
}
