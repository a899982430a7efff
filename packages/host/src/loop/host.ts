import { pause } from "@troupe/core";
import type { Environment } from "@troupe/exec";
import { isBusy, type QueuedEffect } from "@troupe/store";
import type { Handlers, HostState, Nudge, Storage } from "@troupe/workspace";
import { Backlog } from "./backlog.js";
import type { Keyring } from "./keyring.js";
import type { AnyHandler } from "./queue.js";
import { STOPPED, Stop } from "./stop.js";

/** How long a host with nothing to do stays, in case the next command is on its way. */
const LINGER_MS = 3000;
/** After this long without a change, the host brings the search index up to date. */
const QUIET_MS = 1000;
/** How much longer it stays for a follower that has not caught up. The next command brings it back. */
const FOLLOWER_MS = 60 * 60_000;
const LOCKED_MS = 1000;

/** Processes the event log alongside the effects, and never delays them. */
export interface Follower {
  /** Resolves after the signal. It calls `onRest` whenever it may have ceased to be busy. */
  run(signal: AbortSignal, onRest: () => void): Promise<void>;
  /** Something may have changed. */
  poke(): void;
  readonly isBusy: boolean;
  /** Whether the log holds events that the follower has not read. */
  hasNews(): boolean;
}

export interface HostOptions {
  follower: Follower;
  keyring: Keyring;
  /** The tools and runtimes of the app that it runs in. */
  offers: readonly string[];
  staysWhenIdle: boolean;
  /** The host's own environment: the fallback for a provider's key that an operation was not given. */
  env?: Environment;
}

/** Makes a host with the table of handlers. */
export type HostFactory = (options: Omit<HostOptions, "offers" | "follower">) => Host;

/** Carries out the effects in the outbox, each as an async task. It knows nothing of what they mean. */
export class Host {
  /** Whether an app has asked to become the host. This host then stops as it does at its signal. */
  givesWay = false;
  /** By the key of their effect. */
  readonly #tasks = new Map<string, { handler: AnyHandler; done: Promise<void>; stop: Stop }>();
  /** The keys of the tasks whose handler `stopsAlone`. */
  readonly #stoppingAlone = new Set<string>();

  /** Undefined until `run`. Before that, the processes that a dead host left are being ended. */
  #backlog: Backlog | undefined;
  #failure: { error: unknown } | undefined;
  #wake = () => {};

  constructor(
    readonly storage: Storage,
    readonly handlers: Handlers,
    readonly options: HostOptions,
  ) {}

  hear(nudge: Nudge): HostState {
    const { keyring, offers } = this.options;
    this.checkInPlace();
    if (nudge.takeOver && offers.length === 0) this.givesWay = true;
    keyring.offer(nudge);
    keyring.dropUnused(this.storage.store);
    this.#wake();
    this.options.follower.poke();
    if (this.#stoppingAlone.size > 0) this.#backlog?.update();
    return {
      pid: process.pid,
      hasCredentials: !keyring.isEmpty,
      lent: [...keyring.lent.keys()].filter((operation) => keyring.has(operation)),
      clearing: this.#isClearing(),
      offers,
      holds: nudge.asks?.filter((name) => this.options.env?.[name]?.trim()),
    };
  }

  /** If the workspace has moved or its database is gone, the host stops all its work, and this throws. */
  checkInPlace(): void {
    try {
      this.storage.checkInPlace();
    } catch (error) {
      this.#failure = { error };
      this.#wake();
      throw error;
    }
  }

  /** Resolves when there has been nothing to do for a while, or at the signal once all has stopped. */
  async run(signal: AbortSignal): Promise<void> {
    const backlog = new Backlog(this.storage.store, this.handlers);
    this.#backlog = backlog;
    const wake = () => this.#wake();
    // A turn begins in the commit that queues it, which saves a wait for the disk.
    const joinCommit = () => {
      if (signal.aborted || this.#failure || this.givesWay) return;
      backlog.update();
      this.#startReady(backlog, ({ startsInCommit }) => startsInCommit === true);
    };
    this.storage.events.on("change", wake).on("committing", joinCommit);
    signal.addEventListener("abort", wake);
    const leaving = new AbortController();
    const following = this.options.follower.run(leaving.signal, wake).catch((error) => {
      this.#failure = { error };
      wake();
    });
    try {
      await this.#work(backlog, signal);
    } finally {
      this.storage.events.off("change", wake).off("committing", joinCommit);
      signal.removeEventListener("abort", wake);
      const tasks = [...this.#tasks.values()];
      const isOrderly = !this.#failure && (signal.aborted || this.givesWay);
      for (const { stop } of tasks) {
        if (isOrderly) stop.afterGrace();
        else stop.now();
      }
      await Promise.all(tasks.map(({ done }) => done));
      backlog.close();
      leaving.abort(STOPPED);
      await following;
    }
    this.#index();
  }

  /** Whether the outbox or the log holds something that this host could do. */
  hasWork(): boolean {
    if (this.options.follower.hasNews()) return true;
    return this.storage.store.outbox.pending().some(({ operation, effect }) => {
      const handler: AnyHandler = this.handlers[effect.kind];
      return handler.isReady?.(operation, effect) ?? true;
    });
  }

  async #work(backlog: Backlog, signal: AbortSignal): Promise<void> {
    const { clock } = this.storage;
    let idleSince: number | undefined;
    while (!signal.aborted && !this.givesWay) {
      if (this.#failure) throw this.#failure.error;
      const woken = new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      backlog.update();
      this.#stopWhatIsNotOwed(backlog);
      this.#startReady(backlog, () => true);

      const { nextDue } = backlog;
      const isIdle = this.#tasks.size === 0 && !Number.isFinite(nextDue);
      idleSince = isIdle && !this.#mustStay() ? (idleSince ?? clock.now()) : undefined;
      const stayMs = this.options.follower.isBusy ? FOLLOWER_MS : LINGER_MS;
      const leaveAt = idleSince === undefined ? undefined : idleSince + stayMs;
      if (leaveAt !== undefined && clock.now() >= leaveAt) return;
      // Nothing starts while unwanted processes are being ended, so no timer is needed: their end wakes the loop.
      const wakeAt = this.#isClearing() ? Number.POSITIVE_INFINITY : (leaveAt ?? nextDue);
      const cancelWaking = Number.isFinite(wakeAt) ? clock.at(wakeAt, this.#wake) : undefined;
      const cancelIndexing = clock.at(clock.now() + QUIET_MS, () => this.#index());
      await woken;
      cancelWaking?.();
      cancelIndexing();
      // Yields to sockets and timers, and lets one read of the outbox cover many commits.
      await new Promise(setImmediate);
    }
  }

  /** An environment would be lost with the host, so it stays for work that waits for the working copy, a key or an app. */
  #mustStay(): boolean {
    const { staysWhenIdle, keyring } = this.options;
    return (
      staysWhenIdle ||
      this.storage.store.environments.awaitedKeys().some((key) => keyring.environments.has(key))
    );
  }

  /** A task whose effect has left the outbox was withdrawn, or has run out of time. */
  #stopWhatIsNotOwed(backlog: Backlog): void {
    for (const { operation, effect } of backlog.takeLeft()) {
      const task = this.#tasks.get(effect.key);
      if (!task?.handler.outlivesEffect) task?.stop.now();
      if (!backlog.hasOperation(operation)) this.options.keyring.release(operation);
    }
  }

  #startReady(backlog: Backlog, isWanted: (handler: AnyHandler) => boolean): void {
    if (this.#isClearing()) return;
    const now = this.storage.clock.now();
    for (const queue of backlog.queues.values()) {
      if (!isWanted(queue.handler)) continue;
      queue.startReady(now, (queued) => {
        if (!this.#tasks.has(queued.effect.key)) this.#start(backlog, queue.handler, queued);
      });
    }
  }

  /** Whether processes that nobody wants any more may still be running. */
  #isClearing(): boolean {
    const backlog = this.#backlog;
    return !backlog || [...this.#stoppingAlone].some((key) => !backlog.has(key));
  }

  #start(backlog: Backlog, handler: AnyHandler, { operation, effect }: QueuedEffect): void {
    const { key } = effect;
    const stop = new Stop(this.storage.clock);
    const done = handler
      .run({ operation, effect, signal: stop.signal, grace: stop })
      .catch(async (error) => {
        if (isBusy(error) && this.storage.outwaitsLocks) await this.#untilUnlocked(stop.signal);
        else if (!this.#hasBeenTakenOver(key)) throw error;
      })
      // Not even the failure could be stored, so trying again would only spin.
      .catch((error) => {
        this.#failure = { error };
      })
      .finally(() => {
        // A task that ended within its grace period still has a pending stop, which is completed here.
        if (stop.isStopping) stop.now();
        this.#tasks.delete(key);
        this.#stoppingAlone.delete(key);
        backlog.putBack(key);
        this.#wake();
      });
    this.#tasks.set(key, { handler, done, stop });
    if (handler.stopsAlone) this.#stoppingAlone.add(key);
  }

  /** Waits for a locked database. The effect is still in the outbox, so its task reruns, as under a new host. */
  async #untilUnlocked(signal: AbortSignal): Promise<void> {
    await pause(this.storage.clock, LOCKED_MS, signal);
    if (!signal.aborted) await this.storage.writeSoon(() => {});
  }

  /** Once another machine has taken over its operation, a task may fail anywhere, and has nothing left to do. */
  #hasBeenTakenOver(key: string): boolean {
    const { sync, outbox } = this.storage.store;
    return !!sync.binding.get() && !outbox.pending().some(({ effect }) => effect.key === key);
  }

  #index(): void {
    try {
      this.storage.withoutWaiting(() => this.storage.store.messages.index());
    } catch {
      // The next search indexes the remaining messages, and reports the failure if it recurs.
    }
  }
}
