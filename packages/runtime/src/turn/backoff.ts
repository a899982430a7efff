import type { Clock } from "@troupe/core";
import type { Outage } from "@troupe/models";

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;
/** So that one absurd `retry-after` cannot hold every later host back for good. */
const LONGEST_ON_RECORD_MS = 24 * 60 * 60_000;

/** One request, over all of its tries. */
export interface PendingRequest {
  signal: AbortSignal;
  /** Counted from its first failure or wait. It gives up at the first failure after that long. */
  patienceMs: number;
  /** Told when it has to wait, and again whenever the wait gets longer. */
  onWait(outage: Outage, until: number): void;
}

/** Allows one try. */
export interface Permit {
  /** The response has begun, so more requests may follow. */
  accepted(): void;
  completed(): void;
  failed(outage: Outage): void;
  /** Called last, however the request ended, so that its place is never lost. */
  release(): void;
}

export type Admission =
  { kind: "admitted"; permit: Permit } | { kind: "gave-up"; outage: Outage } | { kind: "aborted" };

/** A request that keeps failing has its own back-off, even if other requests succeed in between. */
interface Retries {
  deadline: number;
  failures: number;
  readyAt: number;
}

interface Waiter {
  pending: PendingRequest;
  toldUntil?: number;
  settle(admission: Admission | Promise<never>): void;
}

/**
 * The back-off that all requests to one model share. A failure makes every request wait. After the
 * pause a single one is sent, and each one that the server accepts lets two more follow.
 */
export class Backoff {
  readonly #waiters = new Set<Waiter>();
  readonly #retries = new WeakMap<PendingRequest, Retries>();
  #outage: Outage | undefined;
  #failures = 0;
  /** Counts the pauses, so that the success of a try that began before the newest pause can be ignored. */
  #closings = 0;
  #opensAt = 0;
  /** The latest instant that the server has asked for. */
  #retryAt = 0;
  #room = Number.POSITIVE_INFINITY;
  #cancelTimer = () => {};

  /** `ongoing` is an outage that an earlier host met. */
  constructor(
    readonly clock: Clock,
    readonly random: () => number,
    ongoing?: Outage,
  ) {
    if (!ongoing) return;
    this.#outage = ongoing;
    this.#retryAt = ongoing.retryAt ?? 0;
    this.#opensAt = this.#retryAt;
    this.#room = 1;
  }

  enter(pending: PendingRequest): Promise<Admission> {
    const { signal } = pending;
    if (signal.aborted) return Promise.resolve({ kind: "aborted" });
    return new Promise((resolve) => {
      const leave = () => {
        waiter.settle({ kind: "aborted" });
        this.#admit();
      };
      const waiter: Waiter = {
        pending,
        settle: (admission) => {
          this.#waiters.delete(waiter);
          signal.removeEventListener("abort", leave);
          resolve(admission);
        },
      };
      signal.addEventListener("abort", leave);
      this.#waiters.add(waiter);
      this.#giveUpIfLate(waiter, this.#retries.has(pending));
      this.#admit();
    });
  }

  /** A request gives up at once if the server has asked for a pause that ends after the request's deadline. */
  #giveUpIfLate(waiter: Waiter, afterFailure: boolean): void {
    const { deadline } = this.#retriesOf(waiter.pending);
    const overdue = afterFailure && this.clock.now() >= deadline;
    if (this.#outage && (overdue || this.#retryAt > deadline)) {
      // The pause is still recorded, for the host on which the work is resumed.
      const now = this.clock.now();
      if (this.#retryAt > now)
        this.#tell(waiter, Math.min(this.#retryAt, now + LONGEST_ON_RECORD_MS));
      waiter.settle({ kind: "gave-up", outage: this.#outage });
    }
  }

  #retriesOf(pending: PendingRequest): Retries {
    const deadline = this.clock.now() + pending.patienceMs;
    return this.#retries.get(pending) ?? { deadline, failures: 0, readyAt: 0 };
  }

  #admit(): void {
    const now = this.clock.now();
    let next = Number.POSITIVE_INFINITY;
    for (const waiter of this.#waiters) {
      const { pending } = waiter;
      const retries = this.#retriesOf(pending);
      const until = Math.max(this.#opensAt, retries.readyAt);
      if (until <= now && this.#room > 0) {
        this.#room -= 1;
        waiter.settle({ kind: "admitted", permit: this.#permitFor(pending) });
        continue;
      }
      this.#retries.set(pending, retries);
      if (until > now) next = Math.min(next, until);
      this.#tell(waiter, until);
    }
    this.#cancelTimer();
    if (Number.isFinite(next)) this.#cancelTimer = this.clock.at(next, () => this.#admit());
  }

  /** If a waiter's listener throws, only that waiter fails, not the timer or the request that called this. */
  #tell(waiter: Waiter, until: number): void {
    if (!this.#outage || waiter.toldUntil === until) return;
    waiter.toldUntil = until;
    try {
      waiter.pending.onWait(this.#outage, until);
    } catch (error) {
      waiter.settle(Promise.reject(error));
    }
  }

  #permitFor(pending: PendingRequest): Permit {
    const closings = this.#closings;
    const isCurrent = () => closings === this.#closings;
    let holdsRoom = true;
    const giveRoom = (places: number) => {
      if (!holdsRoom || !isCurrent()) return;
      holdsRoom = false;
      this.#room += places;
      this.#admit();
    };
    return {
      accepted: () => giveRoom(this.#waiters.size === 0 ? Number.POSITIVE_INFINITY : 2),
      completed: () => {
        if (isCurrent()) this.#failures = 0;
      },
      failed: (outage) => this.#close(outage, pending),
      release: () => giveRoom(1),
    };
  }

  #close(outage: Outage, pending: PendingRequest): void {
    const now = this.clock.now();
    const jitter = 1 - this.random() / 4;
    const after = (failures: number) =>
      now + Math.round(jitter * Math.min(FIRST_PAUSE_MS * 2 ** (failures - 1), LONGEST_PAUSE_MS));
    const { deadline, failures } = this.#retriesOf(pending);
    this.#retries.set(pending, {
      deadline,
      failures: failures + 1,
      readyAt: after(failures + 1),
    });
    // Requests that were under way together count as one failure.
    if (now >= this.#opensAt) {
      this.#closings += 1;
      this.#failures += 1;
      this.#opensAt = after(this.#failures);
      this.#room = 1;
    }
    this.#retryAt = Math.max(this.#retryAt, outage.retryAt ?? 0);
    this.#opensAt = Math.max(this.#opensAt, this.#retryAt);
    this.#outage = { ...outage, retryAt: this.#retryAt };
    for (const waiter of this.#waiters) this.#giveUpIfLate(waiter, true);
    this.#admit();
  }
}

/** The back-offs that all sessions of a host share. */
export class Backoffs {
  readonly #backoffs = new Map<string, Backoff>();

  constructor(
    readonly clock: Clock,
    readonly random: () => number = Math.random,
    /** Asked once for each account and model. */
    readonly ongoing?: (account: string, model: string) => Outage | undefined,
  ) {}

  /** Rate limits belong to an account, so another key is not kept waiting for this one's. */
  of(account: string, model: string): Backoff {
    const name = JSON.stringify([account, model]);
    const backoff =
      this.#backoffs.get(name) ??
      new Backoff(this.clock, this.random, this.ongoing?.(account, model));
    this.#backoffs.set(name, backoff);
    return backoff;
  }
}
