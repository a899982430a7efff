import type { Clock } from "@troupe/core";
import { Gate } from "./gate.js";

/** The gates that all sessions of a host share. */
export class Gates {
  readonly #gates = new Map<string, Gate>();

  constructor(
    readonly clock: Clock,
    readonly random: () => number = Math.random,
  ) {}

  /** Rate limits belong to an account, so another key is not kept waiting for this one's. */
  before(place: { server: string; model: string; key: string }): Gate {
    const name = JSON.stringify([place.server, place.model, place.key]);
    const gate = this.#gates.get(name) ?? new Gate(this.clock, this.random);
    this.#gates.set(name, gate);
    return gate;
  }
}
