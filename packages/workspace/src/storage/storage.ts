import { EventEmitter } from "node:events";
import { statSync } from "node:fs";
import { type Clock, type Ids, randomIds, systemClock } from "@troupe/core";
import type { Environment } from "@troupe/exec";
import { readEntry, type TranscriptEntry } from "@troupe/runtime";
import type { McpToolListing } from "@troupe/runtime/mcp";
import { isBusy, openDatabase, type StoreOf, storeOn } from "@troupe/store";
import { notify } from "../places/socket.js";
import {
  checkNotLost,
  entryAt,
  type StateFiles,
  stateFiles,
  workspaceGone,
} from "../places/state-folder.js";
import { identityOf, openAtHome, pauseIfCopied } from "./open.js";
import { SharedCommit } from "./shared-commit.js";

/** What a session is started with. It is made once and stays the same for the session's life. */
export interface SessionSpec {
  declarationHash: string;
  model: string;
  tools: string[];
  /** Added before the first request, if the persona names an MCP server. Fixed by the first response. */
  mcpTools?: McpToolListing[];
  /** What those servers say of their tools, which follows the prompt's layers. */
  mcpInstructions?: string;
  system: { layers: string; obligation?: string };
  /** The operation's renewal count when this was composed. After another renewal, it is composed again. */
  renewals?: number | undefined;
  /** The folder that the session was last told it works in. */
  root?: string;
}

/** `root` is the workspace's folder. */
export type Store = StoreOf<SessionSpec, TranscriptEntry> & { root?: string };

/** The longest that a process which serves many workspaces blocks on one database's lock. */
const SHARED_LOCK_WAIT_MS = 500;
/** The roots of workspaces whose database stayed locked that long, and has not been written since. */
const locked = new Set<string>();

/** A workspace's state: its folder and its database, with the time and the ids for what is written there. */
export class Storage {
  /**
   * Set by the daemon. SQLite blocks the whole process while it waits for a lock, so a write then waits only
   * briefly, and later writes fail at once while that lock lasts.
   */
  static sharesProcess = false;
  /** Whether `writeSoon` waits for a locked database, for any length of time and without stopping the process. */
  outwaitsLocks = false;
  /** Opening the database may move them, and this object then has their new paths. */
  readonly files: StateFiles;
  /**
   * `change` fires after each write by this process, perhaps before its commit, so a listener must only
   * schedule work. `committing` is the last chance to add work to a shared commit.
   */
  readonly events = new EventEmitter<{ change: []; committing: []; close: [] }>().setMaxListeners(
    0,
  );
  /** Off in the daemon, which hears of its own writes as `change`. */
  notifiesDaemon = true;
  readonly #shared = new SharedCommit<Store>(this);
  readonly #locate: () => StateFiles;
  #aboutToNotify = false;
  /** How many calls of `write` are under way, one within the other. */
  #writers = 0;
  #store: Store | undefined;
  #empty: Store | undefined;
  /** The inodes of the root and the database, when that was opened. */
  #opened: { root: number; database: number } | undefined;
  #justFoundNone = false;
  #mayWait = true;

  /** `root` is the folder of the workspace, and `env` may put its state elsewhere. */
  constructor(
    readonly root: string,
    env: Environment = {},
    readonly clock: Clock = systemClock,
    readonly ids: Ids = randomIds,
  ) {
    // An app may change its environment later, and the state stays where it is.
    const fixed = { ...env };
    this.#locate = () => stateFiles(root, fixed);
    this.files = this.#locate();
  }

  get hasDatabase(): boolean {
    checkNotLost(this.files);
    // Unlike `existsSync`, this throws for an unreadable folder, and does not report the database as missing.
    return !!(this.#store ?? statSync(this.files.database, { throwIfNoEntry: false }));
  }

  /**
   * For reading. A workspace with no database reads as empty, and is not given one. It stays empty
   * until the reader next awaits, so one reading never mixes in a database that appears meanwhile.
   */
  get store(): Store {
    if (this.#store) return this.#store;
    if (!this.#justFoundNone && this.hasDatabase) return this.#open();
    this.#justFoundNone = true;
    queueMicrotask(() => {
      this.#justFoundNone = false;
    });
    this.#empty ??= storeOn(openDatabase(":memory:"), readEntry);
    return this.#empty;
  }

  /** Runs the work as one transaction, creating the database if this is the first. It may be nested. */
  write<T>(work: (store: Store) => T): T {
    const store = this.#store ?? this.#open();

    this.#writers += 1;
    try {
      const result = this.#notingLock(() => store.write(() => work(store)));
      this.events.emit("change");
      this.#notifyDaemon();
      return result;
    } finally {
      this.#writers -= 1;
    }
  }

  /** Like `write`, but inside a transaction it is simply part of that, and cannot be undone alone. */
  join<T>(work: (store: Store) => T): T {
    return this.#writers > 0 && this.store.inTransaction() ? work(this.store) : this.write(work);
  }

  /**
   * Like `write`, but all the work that is asked for in one turn of the event loop shares one commit,
   * and so one wait for the disk. It resolves only after that commit. Work that throws is undone alone.
   */
  writeSoon<T>(work: (store: Store) => T): Promise<T> {
    return this.#shared.add(work);
  }

  /** Commits the work queued by `writeSoon` now, for a caller that cannot wait. */
  commitNow(): void {
    this.#shared.commit();
  }

  /** Where the process is shared, the work fails at once if the database is locked. */
  withoutWaiting(work: () => void): void {
    this.#mayWait = false;
    this.#setLockWait();
    try {
      work();
    } finally {
      this.#mayWait = true;
      this.#setLockWait();
    }
  }

  /** Throws if the folder or the open database is no longer where it was. Call it before any side effect. */
  checkInPlace(): void {
    if (!this.#opened) return;
    const { database, links } = this.files;
    if (inodeOf(this.root) !== this.#opened.root)
      throw workspaceGone(`${this.root} has been moved or deleted.`);
    const isReplaced = database !== links.database && entryAt(links.database)?.isFile();
    if (isReplaced || inodeOf(database) !== this.#opened.database) {
      throw workspaceGone(`The database ${database} has been deleted or replaced.`);
    }
  }

  close(): void {
    this.outwaitsLocks = false;
    this.events.emit("close");
    this.#store?.close();
    this.#empty?.close();
  }

  #open(): Store {
    const { root } = this;
    const { database, files } = this.#notingLock(() =>
      openAtHome(this.#locate, this.#lockWaitMs()),
    );
    Object.assign(this.files, files);
    const store: Store = { ...storeOn<SessionSpec, TranscriptEntry>(database, readEntry), root };
    try {
      pauseIfCopied(store, identityOf(files));
    } catch (error) {
      store.close();
      throw error;
    }
    this.#opened = { root: statSync(root).ino, database: statSync(files.database).ino };
    this.#store = store;
    return store;
  }

  #lockWaitMs(): number | undefined {
    if (!Storage.sharesProcess) return undefined;
    return this.#mayWait && !locked.has(this.root) ? SHARED_LOCK_WAIT_MS : 0;
  }

  #setLockWait(): void {
    const ms = this.#lockWaitMs();
    if (ms !== undefined) this.#store?.setLockWait(ms);
  }

  #notingLock<T>(work: () => T): T {
    if (!Storage.sharesProcess) return work();
    try {
      const result = work();
      // Opening takes no write lock, so a successful open does not prove that the lock has been released.
      if (this.#store && locked.delete(this.root)) this.#setLockWait();
      return result;
    } catch (error) {
      if (isBusy(error) && this.#mayWait) {
        locked.add(this.root);
        this.#setLockWait();
      }
      throw error;
    }
  }

  /** Notifies the daemon after the outermost transaction ends. With no daemon it costs one check for a file. */
  #notifyDaemon(): void {
    if (!this.notifiesDaemon || this.#aboutToNotify) return;
    this.#aboutToNotify = true;
    queueMicrotask(() => {
      this.#aboutToNotify = false;
      void notify(this.files.daemonSocket);
    });
  }
}

const inodeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.ino;
