import type { BigIntStats } from "node:fs";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Database, Identity, StoreOf } from "@troupe/store";
import { isBackup, openDatabase, underLock } from "@troupe/store";
import type { StateFiles } from "../places/state-folder.js";
import { entryAt, preparePrivateFolder, prepareStateFolder } from "../places/state-folder.js";

/**
 * Opens the workspace's database, after moving its state to where it belongs. The move is needed for state
 * that an earlier release left, state stored before `git init`, and a backup that was put in `.nxs/`.
 */
export function openAtHome(
  locate: () => StateFiles,
  lockWaitMs?: number,
): { database: Database; files: StateFiles } {
  const open = () => {
    const files = locate();
    prepareStateFolder(files);
    return { database: openDatabase(files.database, lockWaitMs), files };
  };
  const { own, home, database, databaseHome, folder } = locate();
  if (own === home && database === databaseHome) return open();
  preparePrivateFolder(folder);
  // Opening is under the lock too, so no process opens a file that is about to be moved.
  return underLock(join(folder, "workspace.db.move"), () => {
    dropFollowedLink(locate());
    moveFolder(locate());
    moveDatabase(locate());
    return open();
  });
}

/**
 * A copy that followed the links, as `cp -L` does, has the database twice. This sets aside the one at the
 * link's path, which lacks its write-ahead log.
 */
function dropFollowedLink({ links, database }: StateFiles): void {
  const isFollowed =
    entryAt(links.own)?.isDirectory() && existsSync(join(links.own, "workspace.db"));
  if (isFollowed && database === links.database && !isBackup(database))
    setAside([database], links.own);
}

function setAside(files: string[], folder: string): void {
  const aside = files.length > 0 ? mkdtempSync(join(folder, "replaced-")) : "";
  for (const file of files) renameSync(file, join(aside, basename(file)));
}

function moveFolder({ own, home }: StateFiles): void {
  if (own === home) return;
  mkdirSync(dirname(home), { recursive: true, mode: 0o700 });
  if (!isOnSameDisk(own, dirname(home))) return;
  // Outside a repository, the folder's destination is occupied by the link to it.
  if (entryAt(home)?.isSymbolicLink()) rmSync(home);
  renameSync(own, home);
}

/** A database that a process has open is not moved, until a later command finds it closed. */
function moveDatabase({ database, databaseHome, own }: StateFiles): void {
  if (database === databaseHome) return;
  preparePrivateFolder(own);
  // The last connection to close folds the write-ahead log into the file, and removes it.
  openDatabase(database).$client.close();
  if (existsSync(`${database}-wal`) || !isOnSameDisk(database, own)) return;
  const replaced = ["", "-wal", "-shm"]
    .map((end) => databaseHome + end)
    .filter((file) => existsSync(file));
  setAside(replaced, own);
  renameSync(database, databaseHome);
}

const isOnSameDisk = (a: string, b: string) => statSync(a).dev === statSync(b).dev;

/**
 * What distinguishes a database in its folder from a copy of it. A move changes none of it. On a volume the
 * checkout's inode is not used, since each container has a new checkout.
 */
export function identityOf({ root, volume, own, database }: StateFiles): Identity {
  const [folder, file] = [volume ? own : root, database].map((path) =>
    statSync(path, { bigint: true }),
  ) as [BigIntStats, BigIntStats];
  // A file system that records no birth time reports the ctime instead.
  const knowsBirth = [folder, file].some(({ birthtimeNs, ctimeNs }) => birthtimeNs !== ctimeNs);
  return { inodes: `${folder.ino} ${file.ino}`, birth: knowsBirth ? `${file.birthtimeNs}` : null };
}

const COPIED_BINDING = {
  code: "database_copied",
  msg: "This database is a copy or a restored backup, so it has stopped syncing. `nxs sync bind` starts that again.",
};

/**
 * If the database is a copy or a restored backup, pauses its work, and forgets the original's processes so
 * that they are not killed.
 */
export function pauseIfCopied(
  store: Pick<StoreOf<{ system: { layers: string } }, unknown>, Tables>,
  identity: Identity,
): void {
  const { home, outbox, leases, processGroups, sync, notifyCursors, log, schedules } = store;
  if (isDeepStrictEqual(home.get(), identity)) return;
  store.write(() => {
    const known = home.get();
    home.set(identity);
    const isSameBirth = !known?.birth || !identity.birth || known.birth === identity.birth;
    if (!known || (known.inodes === identity.inodes && isSameBirth)) return;
    for (const group of processGroups.all()) processGroups.remove(group);
    // Notifying about earlier events is the original's job, so skip to the end of the log.
    for (const { target } of notifyCursors.all())
      notifyCursors.put({ target, seq: log.end(), failure: null });
    // Reset the schedules, since the original may have fired the times that this copy missed.
    for (const { name } of schedules.all()) schedules.remove(name);
    // For a workflow's effect, pause the thread whose answer it waits for.
    const busy = outbox
      .pending()
      .map(({ operation, effect }) => (effect.kind === "take-answer" ? effect.thread : operation));
    for (const id of new Set([
      ...busy,
      ...leases.places().flatMap((it) => (it.lease === "wanted" ? it.id : [])),
    ])) {
      sync.placements.put(id, { paused: true });
      outbox.set(id, []);
    }
    if (!sync.binding.get()?.server) return;
    sync.binding.update({ server: null });
    sync.problems.set("server", COPIED_BINDING);
  });
}

type Tables =
  | "home"
  | "outbox"
  | "leases"
  | "processGroups"
  | "sync"
  | "notifyCursors"
  | "log"
  | "schedules"
  | "write";
