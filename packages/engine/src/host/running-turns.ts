import { sessionOf, threadOf } from "@troupe/coordinator";
import { offersOf } from "../app/app.js";
import { lackedBy } from "../app/needs.js";
import { catalogueOf } from "../team/read.js";
import type { Site } from "../workspace/site.js";
import type { Keyring } from "./credentials.js";
import { sessionNeedsModel } from "./runtimes.js";
import type { Pulse } from "./turn.js";

/** The turns that a host is running, one at most for each session, and whether another may start. */
export class RunningTurns {
  readonly #bySession = new Map<string, Pulse>();

  constructor(
    readonly site: Site,
    readonly keyring: Keyring,
  ) {}

  has(session: string): boolean {
    return this.#bySession.has(session);
  }

  mayStart(operation: string, session: string): boolean {
    if (this.has(session)) return false;
    const catalogue = catalogueOf(this.site, operation);
    if (this.#bySession.size >= catalogue.settings.maxSessions) return false;
    const waiting = sessionOf(this.site.store.operations.load(operation), session);
    // Operations of one chain share the working copy, but its exclusive personas still take turns.
    if (waiting.role === "exclusive" && this.#isAnyExclusive()) return false;
    if (lackedBy(offersOf(this.site.app), catalogue, waiting).length > 0) return false;
    if (!this.keyring.isEmpty || !sessionNeedsModel(catalogue, waiting)) return true;
    // A turn that has answered asks the model nothing more, and only needs to be ended.
    return waiting.phase === "running" && waiting.replied;
  }

  /** Takes the session's place. `release` may be called twice, and never frees a later turn's. */
  add(session: string): { pulse: Pulse; release(): void } {
    const pulse: Pulse = { silentSince: undefined };
    this.#bySession.set(session, pulse);
    const release = () => {
      if (this.#bySession.get(session) === pulse) this.#bySession.delete(session);
    };
    return { pulse, release };
  }

  /** A turn that no host is running has had no chance to speak. */
  lastSign(operation: string, thread: string): number {
    const { session } = threadOf(this.site.store.operations.load(operation), thread);
    return this.#bySession.get(session ?? "")?.silentSince ?? this.site.clock.now();
  }

  #isAnyExclusive(): boolean {
    const { operations } = this.site.store;
    return [...this.#bySession.keys()].some((session) => {
      const operation = operations.ofSession(session);
      // One that a take-over has overruled is being stopped, and may have been at the working copy.
      return !operation || sessionOf(operations.load(operation), session).role === "exclusive";
    });
  }
}
