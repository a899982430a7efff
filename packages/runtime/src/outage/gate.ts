import type { Clock } from "@troupe/core";

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;

/** Why a request failed, where a later one may not. */
export interface Outage {
  code: string;
  cause: string;
  remedy: string;
  /** The instant before which the server wants no request. */
  retryAt?: number | undefined;
}

/** One request's wish to be sent, over all of its tries. */
export interface Applicant {
  signal: AbortSignal;
  /** Counted from its first failure or wait. It gives up at the first failure after that long. */
  patienceMs: number;
  /** Told when it has to wait, and again whenever the wait gets longer. */
  onWait(outage: Outage, until: number): void;
}

/** Leave to send one request. */
export interface Pass {
  /** The response has begun, so more requests may follow. */
  accepted(): void;
  completed(): void;
  failed(outage: Outage): void;
  /** Called last, however the request ended, so that its place is never lost. */
  release(): void;
}

export type Admission =
  { kind: "admitted"; pass: Pass } | { kind: "gave-up"; outage: Outage } | { kind: "aborted" };

/** A request that alone keeps failing backs off by itself, though others succeed in between. */
interface Setback {
  deadline: number;
  failures: number;
  readyAt: number;
}

interface Waiter {
  applicant: Applicant;
  toldUntil?: number;
  settle(admission: Admission | Promise<never>): void;
}

/**
 * Stands before one model on one server. A failure closes it for everybody. It reopens for a single
 * request, and each one that the server accepts lets two more in, until nobody is waiting.
 */
export class Gate {
  readonly #waiters = new Set<Waiter>();
  readonly #setbacks = new WeakMap<Applicant, Setback>();
  #outage: Outage | undefined;
  #failures = 0;
  /** Tells a pass from before the newest closing, whose success proves nothing. */
  #closings = 0;
  #opensAt = 0;
  /** The latest instant that the server has asked for. */
  #retryAt = 0;
  #room = Number.POSITIVE_INFINITY;
  #cancelAlarm = () => {};

  constructor(
    readonly clock: Clock,
    readonly random: () => number,
  ) {}

  enter(applicant: Applicant): Promise<Admission> {
    const { signal } = applicant;
    if (signal.aborted) return Promise.resolve({ kind: "aborted" });
    return new Promise((resolve) => {
      const leave = () => {
        waiter.settle({ kind: "aborted" });
        this.#admit();
      };
      const waiter: Waiter = {
        applicant,
        settle: (admission) => {
          this.#waiters.delete(waiter);
          signal.removeEventListener("abort", leave);
          resolve(admission);
        },
      };
      signal.addEventListener("abort", leave);
      this.#waiters.add(waiter);
      this.#dismissIfHopeless(waiter, this.#setbacks.has(applicant));
      this.#admit();
    });
  }

  /** Nobody waits for a server that has asked for more time than they have. */
  #dismissIfHopeless(waiter: Waiter, afterFailure: boolean): void {
    const { deadline } = this.#setbackOf(waiter.applicant);
    const overdue = afterFailure && this.clock.now() >= deadline;
    if (this.#outage && (overdue || this.#retryAt > deadline)) {
      waiter.settle({ kind: "gave-up", outage: this.#outage });
    }
  }

  #setbackOf(applicant: Applicant): Setback {
    const deadline = this.clock.now() + applicant.patienceMs;
    return this.#setbacks.get(applicant) ?? { deadline, failures: 0, readyAt: 0 };
  }

  #admit(): void {
    const now = this.clock.now();
    let alarm = Number.POSITIVE_INFINITY;
    for (const waiter of this.#waiters) {
      const { applicant } = waiter;
      const setback = this.#setbackOf(applicant);
      const until = Math.max(this.#opensAt, setback.readyAt);
      if (until <= now && this.#room > 0) {
        this.#room -= 1;
        waiter.settle({ kind: "admitted", pass: this.#passFor(applicant) });
        continue;
      }
      this.#setbacks.set(applicant, setback);
      if (until > now) alarm = Math.min(alarm, until);
      this.#tell(waiter, until);
    }
    this.#cancelAlarm();
    if (Number.isFinite(alarm)) this.#cancelAlarm = this.clock.at(alarm, () => this.#admit());
  }

  /** What one waiter's listener throws fails that waiter, not the timer or the request that got here. */
  #tell(waiter: Waiter, until: number): void {
    if (!this.#outage || waiter.toldUntil === until) return;
    waiter.toldUntil = until;
    try {
      waiter.applicant.onWait(this.#outage, until);
    } catch (error) {
      waiter.settle(Promise.reject(error));
    }
  }

  #passFor(applicant: Applicant): Pass {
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
      failed: (outage) => this.#close(outage, applicant),
      release: () => giveRoom(1),
    };
  }

  #close(outage: Outage, applicant: Applicant): void {
    const now = this.clock.now();
    const jitter = 1 - this.random() / 4;
    const after = (failures: number) =>
      now + Math.round(jitter * Math.min(FIRST_PAUSE_MS * 2 ** (failures - 1), LONGEST_PAUSE_MS));
    const { deadline, failures } = this.#setbackOf(applicant);
    this.#setbacks.set(applicant, {
      deadline,
      failures: failures + 1,
      readyAt: after(failures + 1),
    });
    // Requests that were under way together close the gate only once.
    if (now >= this.#opensAt) {
      this.#closings += 1;
      this.#failures += 1;
      this.#opensAt = after(this.#failures);
      this.#room = 1;
    }
    this.#retryAt = Math.max(this.#retryAt, outage.retryAt ?? 0);
    this.#opensAt = Math.max(this.#opensAt, this.#retryAt);
    this.#outage = { ...outage, retryAt: this.#retryAt };
    for (const waiter of this.#waiters) this.#dismissIfHopeless(waiter, true);
    this.#admit();
  }
}
