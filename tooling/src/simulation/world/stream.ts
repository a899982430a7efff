import { TroupeError } from "@troupe/core";
import { notesIn } from "../observer/invariant.js";
import type { World } from "./world.js";

const HEARTBEAT_LIFE_MS = 25_000;

/**
 * The server on which machines meet. Each call takes time both ways, so appends overtake each other. While there
 * are faults it also stores a message twice, loses an answer or a notice, and is out of some machine's reach.
 */
export class StreamServer {
  /** The notes that the stranger has brought here, and has not sent again since it was trusted. */
  readonly strangersNotes = new Set<string>();
  readonly #notes = new Set<string>();
  #isTrusted = false;
  #messages: string[] = [];
  #generation = 1;
  readonly #heartbeats = new Map<string, { text: string; at: number }>();
  readonly #claims = new Map<string, string>();
  readonly #listeners = new Set<{ machine: string; hear(): void }>();
  readonly #cutOffUntil = new Map<string, number>();

  /** `stranger` is a machine that trusts the others, and that they do not trust at first. */
  constructor(
    readonly world: World,
    readonly stranger: string | undefined,
  ) {}

  /** From now on the others may trust the stranger. Returns false if they already could. */
  trustStranger(): boolean {
    const isNews = !this.#isTrusted;
    this.#isTrusted = true;
    return isNews;
  }

  /** It changes with each message. */
  get position(): string {
    return `${this.#generation}.${this.#messages.length}`;
  }

  cutOff(machine: string, ms: number): void {
    this.#cutOffUntil.set(machine, this.world.timeline.now + ms);
    this.world.timeline.after(ms, () => this.world.trace(machine, "reaches the server again"));
    this.#meet(machine, "partition");
  }

  loseStream(): void {
    this.#messages = [];
    this.#generation += 1;
    this.#meet(undefined, "stream lost");
  }

  async connect(machine: string) {
    const { timeline, chance } = this.world;
    const call = <T>(work: () => T) => this.#call(machine, work);
    const own = { machine, hear() {} };
    await call(() => {});
    return {
      look: () =>
        call(() => ({ stream: `${this.#generation}`, first: 1, end: this.#messages.length })),
      read: (position: number) => call(() => this.#messages[position - 1]),
      append: (_id: string, text: string) => call(() => this.#store(machine, text)),
      notify: () => {
        for (const other of this.#listeners) {
          if (other === own || !this.#reaches(other.machine) || this.#sometimes(5)) continue;
          timeline.after(chance.below(100), other.hear);
        }
      },
      listen: (hear: () => void) => void this.#listeners.add(Object.assign(own, { hear })),
      beat: (id: string, text: string) =>
        call(() => void this.#heartbeats.set(id, { text, at: timeline.now })),
      lastHeartbeat: (id: string) =>
        call(() => {
          const last = this.#heartbeats.get(id);
          return last && timeline.now - last.at < HEARTBEAT_LIFE_MS ? last.text : undefined;
        }),
      claim: (key: string, holder: string) =>
        call(() => this.#claims.get(key) ?? this.#claims.set(key, holder).get(key)),
      holderOf: (key: string) => call(() => this.#claims.get(key)),
      close: async () => void this.#listeners.delete(own),
    };
  }

  #store(machine: string, text: string): void {
    this.#messages.push(text);
    const { data } = JSON.parse(text.slice(text.indexOf("{")));
    for (const note of notesIn(Buffer.from(data, "base64").toString())) {
      if (machine === this.stranger && this.#isTrusted) this.strangersNotes.delete(note);
      else if (machine === this.stranger && !this.#notes.has(note)) this.strangersNotes.add(note);
      this.#notes.add(note);
    }
    if (!this.#sometimes(15)) return;
    this.#messages.push(text);
    this.#meet(machine, "message stored twice");
  }

  #call<T>(machine: string, work: () => T): Promise<T> {
    const { timeline, chance } = this.world;
    // Most calls take the same time, so that those made together are answered in one step.
    const delay = () => (this.#sometimes(8) ? chance.below(chance.pick([100, 3000])) : 20);
    return new Promise((resolve, reject) => {
      const fail = () => reject(new TroupeError("conflict", "server_unreachable", "No answer."));
      timeline.after(delay(), () => {
        if (!this.#reaches(machine)) return fail();
        const result = work();
        if (!this.#sometimes(60)) return timeline.after(delay(), () => resolve(result));
        this.#meet(machine, "answer lost");
        timeline.after(delay(), fail);
      });
    });
  }

  #reaches(machine: string): boolean {
    return this.world.timeline.now >= (this.#cutOffUntil.get(machine) ?? 0);
  }

  #sometimes(cases: number): boolean {
    return this.world.faultsLeft > 0 && this.world.chance.oneIn(cases);
  }

  #meet(machine: string | undefined, fault: string): void {
    this.world.trace(machine, fault);
    this.world.findings.cases.add(fault);
  }
}
