import { setImmediate as nextTurn } from "node:timers/promises";
import { pause, pauseUntil, systemClock } from "@troupe/core";
import type { EventReader, Target } from "@troupe/services/notify";
import type { Milestone, NotifyCursor } from "@troupe/store";
import { explainFailure, type OpenWorkspace } from "@troupe/workspace";
import type { Environments } from "../loop/environments.js";
import type { Follower } from "../loop/host.js";
import type { Unsent } from "./send.js";
import { type NotifySettings, readNotify } from "./settings.js";

/** Changes within this interval share one read of `nxs.yaml` and the log. */
const LOOK_MS = 100;
const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [1000, 60_000];
/** How long a host that is told to stop goes on sending. */
const LAST_CHANCE_MS = 2000;
/** A file that has not changed for this long is taken to be saved in full. */
const SAVED_MS = 1000;

const UNREADABLE: Unsent = {
  msg: "nxs.yaml has an error, so it is not known whom to notify. `nxs check` shows it.",
  needsFix: true,
};

/** One target's progress through the log. */
interface Delivery {
  /** Undefined while `nxs.yaml` cannot be read. */
  target: Target | undefined;
  cursor: NotifyCursor;
  reader?: EventReader;
  /** Set while the target is catching up with the log. */
  done?: Promise<void> | undefined;
  /** True while an event is being sent to the target. */
  isSending?: boolean;
  stop: AbortController;
}

/**
 * Sends each target of `notify` its events, in order. A cursor moves only once the target has taken an
 * event, so the next host repeats what a killed one may not have sent. Events that another machine wrote
 * are that machine's to send.
 */
export class Notifier implements Follower {
  readonly #deliveries = new Map<string, Delivery>();
  #settings: NotifySettings | undefined;
  #isLooking = true;
  #failure: { error: unknown } | undefined;
  #wake: (() => void) | undefined;
  #onRest = () => {};

  constructor(
    readonly workspace: OpenWorkspace,
    readonly environments: Environments,
  ) {}

  readonly poke = (): void => this.#wake?.();

  /** A target whose failure needs a person's fix counts as busy only during a retry, not between retries. */
  get isBusy(): boolean {
    if (this.#isLooking) return true;
    for (const { done, cursor, isSending } of this.#deliveries.values())
      if (done && (isSending || !cursor.failure?.needsFix)) return true;
    return false;
  }

  hasNews(): boolean {
    return this.workspace.storage.store.notifyCursors.haveNews();
  }

  async run(signal: AbortSignal, onRest: () => void): Promise<void> {
    const { clock, events, store } = this.workspace.storage;
    this.#onRest = onRest;
    for (const cursor of store.notifyCursors.all()) this.#follow(cursor, undefined);
    events.on("change", this.poke);
    signal.addEventListener("abort", this.poke);
    try {
      while (!signal.aborted) {
        const poked = new Promise<void>((resolve) => {
          this.#wake = () => {
            this.#wake = undefined;
            resolve();
          };
        });
        await this.#look();
        await poked;
        await pause(clock, LOOK_MS, signal);
      }
      await this.#finish();
    } finally {
      events.off("change", this.poke);
      const deliveries = [...this.#deliveries.values()];
      for (const { stop } of deliveries) stop.abort();
      await Promise.all(deliveries.map(({ done }) => done));
    }
  }

  /** Sends the last events before stopping, since an app may close the workspace the moment its work has ended. */
  async #finish(): Promise<void> {
    if (this.#deliveries.size === 0) return;
    await this.#look();
    const healthy = [...this.#deliveries.values()].filter(({ cursor }) => !cursor.failure);
    const sent = new AbortController();
    void Promise.all(healthy.map(({ done }) => done)).then(() => sent.abort());
    await pause(this.workspace.storage.clock, LAST_CHANCE_MS, sent.signal);
  }

  async #look(): Promise<void> {
    if (this.#failure) throw this.#failure.error;
    const settings = await readNotify(this.workspace.declarations, this.#settings);
    // A file with an error leaves the targets as they were.
    if (settings !== this.#settings && settings.entries) await this.#adopt(settings);
    this.#settings = settings;
    for (const delivery of this.#deliveries.values()) this.#start(delivery);
    if (!this.#isLooking) return;
    this.#isLooking = false;
    this.#onRest();
  }

  /** A new target hears what has happened since the file was saved, and nothing from before. */
  async #adopt(settings: NotifySettings): Promise<void> {
    const { entries, savedAt } = settings;
    const { storage, declarations } = this.workspace;
    if (!entries?.length && this.#deliveries.size === 0) return;
    this.#isLooking = true;
    const targets = (await import("@troupe/services/notify")).targetsOf(entries);
    const dropped = [...this.#deliveries].filter(([key]) => !targets.some((it) => it.key === key));
    if (dropped.length > 0) {
      // An editor or git may have removed the file for a moment, and dropping a target would lose its unsent events.
      await pause(systemClock, SAVED_MS, new AbortController().signal);
      if ((await readNotify(declarations, settings)) !== settings) return this.poke();
    }
    for (const [key, { stop, done }] of dropped) {
      stop.abort();
      await done;
      this.#deliveries.delete(key);
      await storage.writeSoon(({ notifyCursors }) => notifyCursors.remove(key));
    }
    for (const target of targets) {
      const known = this.#deliveries.get(target.key);
      if (known) known.target = target;
      else {
        const seq = storage.store.log.positionAt(Math.floor(savedAt));
        const cursor = { target: target.key, seq, failure: null };
        await storage.writeSoon(({ notifyCursors }) => notifyCursors.put(cursor));
        this.#follow(cursor, target);
      }
    }
  }

  #follow(cursor: NotifyCursor, target: Target | undefined): void {
    this.#deliveries.set(cursor.target, { target, cursor, stop: new AbortController() });
  }

  #start(delivery: Delivery): void {
    const { storage } = this.workspace;
    if (delivery.done || delivery.cursor.seq >= storage.store.log.end()) return;
    delivery.done = this.#catchUp(delivery)
      // The cursor cannot be stored, so going on would only send the same events again.
      .catch((error) => {
        this.#failure = { error };
        this.poke();
      })
      .finally(() => {
        delivery.done = undefined;
        this.#onRest();
      });
  }

  async #catchUp(delivery: Delivery): Promise<void> {
    const { log } = this.workspace.storage.store;
    const { signal } = delivery.stop;
    while (delivery.cursor.seq < log.end()) {
      const { found, upTo } = log.milestones(delivery.cursor.seq);
      for (const milestone of found) {
        if (milestone.machine === null && !(await this.#deliver(delivery, milestone))) return;
      }
      const isPartial = upTo < log.end();
      const cursor = { ...delivery.cursor, seq: upTo, failure: null };
      // Moving the cursor past events that need no notification is worth a commit only now and then.
      if (isPartial || delivery.cursor.failure) await this.#save(delivery, cursor);
      else delivery.cursor = cursor;
      if (signal.aborted) return;
      if (isPartial) await nextTurn();
    }
  }

  /** Retries until the target has accepted the event. False if the delivery is stopped before that. */
  async #deliver(delivery: Delivery, milestone: Milestone): Promise<boolean> {
    const { clock } = this.workspace.storage;
    const { signal } = delivery.stop;
    for (;;) {
      const { target, failure } = delivery.cursor;
      if (failure) await pauseUntil(clock, failure.retryAt, signal);
      if (signal.aborted) return false;
      delivery.isSending = true;
      const unsent = await this.#attempt(delivery, milestone);
      delivery.isSending = false;
      if (!unsent) {
        await this.#save(delivery, { target, seq: milestone.seq, failure: null });
        return true;
      }
      if (signal.aborted) return false;
      const { msg, needsFix, waitMs = 0 } = unsent;
      const { since = clock.now(), attempts = 0 } = failure ?? {};
      const backOff = Math.min(FIRST_WAIT_MS * 2 ** attempts, LONGEST_WAIT_MS);
      const retryAt = clock.now() + Math.max(backOff, waitMs);
      const failed = { msg, needsFix, since, attempts: attempts + 1, retryAt };
      await this.#save(delivery, { target, seq: milestone.seq - 1, failure: failed });
    }
  }

  async #attempt(delivery: Delivery, milestone: Milestone): Promise<Unsent | undefined> {
    const { storage, env: hostEnv } = this.workspace;
    const { target, stop } = delivery;
    if (!target) return UNREADABLE;
    try {
      const { EventReader } = await import("@troupe/services/notify");
      const { send } = await import("./send.js");
      delivery.reader ??= new EventReader(storage);
      const event = delivery.reader.eventOf(milestone);
      if (!event || !target.on.includes(event.type)) return undefined;
      storage.checkInPlace();
      const workEnv = this.environments.known(milestone.stream);
      return await send(target, event, { storage, hostEnv, workEnv, signal: stop.signal });
    } catch (error) {
      const { code } = explainFailure(error, storage.files);
      return { msg: `${target.name} could not be given its event (${code}).`, needsFix: true };
    }
  }

  async #save(delivery: Delivery, cursor: NotifyCursor): Promise<void> {
    await this.workspace.storage.writeSoon(({ notifyCursors }) => notifyCursors.put(cursor));
    delivery.cursor = cursor;
  }
}
