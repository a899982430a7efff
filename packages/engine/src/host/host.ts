import { sessionOf } from "@troupe/coordinator";
import { hasCredentials } from "@troupe/runtime/credentials";
import type { QueuedEffect } from "@troupe/store";
import { catalogueOf } from "../team/read.js";
import type { Site } from "../workspace/site.js";
import type { HostState, Nudge } from "./socket.js";
import { runTurn } from "./turn.js";

/** How long a host with nothing to do stays, in case the next command is on its way. */
const LINGER_MS = 3000;

/** Carries out the effects in the outbox, each as an async task, in the order they were queued. */
export class Host {
  /** By session, which takes one turn at a time. */
  readonly #turns = new Map<string, Promise<void>>();
  readonly #stopping = new AbortController();
  #failure: { error: unknown } | undefined;
  #wake = () => {};

  constructor(
    readonly site: Site,
    public credentials: Record<string, string>,
  ) {}

  hear({ credentials, replace }: Nudge): HostState {
    if (hasCredentials(credentials) && (replace || !hasCredentials(this.credentials))) {
      this.credentials = credentials;
    }
    this.#wake();
    return { pid: process.pid, hasCredentials: hasCredentials(this.credentials) };
  }

  /** Resolves when there has been nothing to do for a while, or at the signal once all has stopped. */
  async run(signal: AbortSignal): Promise<void> {
    const wake = () => this.#wake();
    this.site.events.on("change", wake);
    signal.addEventListener("abort", wake);
    try {
      await this.#work(signal);
    } finally {
      this.site.events.off("change", wake);
      signal.removeEventListener("abort", wake);
      this.#stopping.abort();
      await Promise.all(this.#turns.values());
    }
  }

  /** Whether the outbox holds something that this host could do. */
  hasWork(): boolean {
    return this.site.store.outbox.pending().some((queued) => this.#mayStart(queued));
  }

  async #work(signal: AbortSignal): Promise<void> {
    let leaveAt: number | undefined;
    while (!signal.aborted) {
      if (this.#failure) throw this.#failure.error;
      const woken = new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      for (const queued of this.site.store.outbox.pending()) {
        if (this.#mayStart(queued)) this.#start(queued);
      }
      leaveAt = this.#turns.size > 0 ? undefined : (leaveAt ?? this.site.clock.now() + LINGER_MS);
      if (leaveAt !== undefined && this.site.clock.now() >= leaveAt) return;
      const cancel = leaveAt === undefined ? undefined : this.site.clock.at(leaveAt, this.#wake);
      await woken;
      cancel?.();
      // Lets sockets and timers in, and answers many commits with one look at the outbox.
      await new Promise(setImmediate);
    }
  }

  #mayStart({ operation, effect }: QueuedEffect): boolean {
    if (this.#turns.has(effect.session)) return false;
    if (this.#turns.size >= catalogueOf(this.site, operation).settings.maxSessions) return false;
    if (hasCredentials(this.credentials)) return true;
    // A turn that has answered asks the model nothing more, and only needs to be ended.
    const { phase, replied } = sessionOf(
      this.site.store.operations.load(operation),
      effect.session,
    );
    return phase === "running" && replied;
  }

  #start({ operation, effect }: QueuedEffect): void {
    const { site } = this;
    const credentials = () => this.credentials;
    const turn = runTurn({ site, credentials, signal: this.#stopping.signal }, operation, effect)
      // Not even the failure could be stored, so trying again would only spin.
      .catch((error) => {
        this.#failure = { error };
      })
      .finally(() => {
        this.#turns.delete(effect.session);
        this.#wake();
      });
    this.#turns.set(effect.session, turn);
  }
}
