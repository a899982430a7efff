import type { Ids } from "@troupe/core";
import type { Store } from "@troupe/engine/internals";
import { storeOn } from "@troupe/store";
import { sequentialIds } from "@troupe/testing";
import { Observer } from "../observer/observer.js";
import { keyOf } from "../stand-ins/identity.js";
import { Chance } from "./chance.js";
import { MOODS, type Mood } from "./mood.js";
import { Crashed, type FaultPoint, type Memory, type Process } from "./process.js";
import { declare } from "./team.js";
import { Timeline } from "./timeline.js";
import { Workspace } from "./workspace.js";

const NAMES = ["acme/one", "acme/two", "acme/three"];

/** One machine, with one to three workspaces. */
export class World {
  readonly chance: Chance;
  readonly timeline = new Timeline();
  readonly ids: Ids = sequentialIds();
  readonly workspaces: Workspace[];
  readonly observer: Observer;
  /** Commands share theirs, as in an app that embeds the engine. A crash of any of them wipes it. */
  readonly memoryOfCommands: Memory = new Map();
  readonly mood: Mood;
  /** How many more responses may misbehave. After that nothing fails, so all work must end. */
  mischief: number;
  /** Goes up whenever a process reaches for a database. */
  activity = 0;
  isOver = false;
  readonly #crashOneIn: number;
  #lastCommitAt = 0;
  #notes = 0;

  constructor(
    seed: number,
    readonly print?: (line: string) => void,
  ) {
    const chance = new Chance(seed);
    this.chance = chance;
    this.mood = chance.weighted(MOODS);
    this.mischief = this.mood === "deep" ? 80 : chance.pick([2, 4, 4, 8, 8, 24]);
    this.#crashOneIn = chance.pick([8, 30, 100, 1000]);
    this.observer = new Observer(this);
    const names = NAMES.slice(
      0,
      chance.pick(this.mood === "contended" ? [2, 2, 3] : [1, 1, 1, 1, 2, 3]),
    );
    this.workspaces = names.map((name) => new Workspace(this, name, declare(chance, this.mood)));
    for (const workspace of this.workspaces) this.#trustOthers(workspace);
  }

  workspace(name: string): Workspace {
    const found = this.workspaces.find((workspace) => workspace.name === name);
    if (!found) throw new Error(`${name} is not simulated`);
    return found;
  }

  /** A message body that occurs once in a run, so that it can be followed wherever it is quoted. */
  note(): string {
    this.#notes += 1;
    return `note-${this.#notes}`;
  }

  /** Timers fire later the longer nothing has happened, so that hours of polling take a few steps. */
  lateness(): number {
    return this.chance.below(this.timeline.now - this.#lastCommitAt);
  }

  isTimeToCrash(): boolean {
    return this.mischief > 0 && this.chance.oneIn(this.#crashOneIn);
  }

  afterCommit(workspace: Workspace): void {
    this.#lastCommitAt = this.timeline.now;
    this.observer.afterCommit(workspace);
  }

  /** Any later command brings a host back. The least that a person might type is `nxc status`. */
  afterCrash(process: Process, point: FaultPoint): void {
    this.trace(undefined, `CRASH of ${process.name}, ${point}`);
    this.observer.met(`crash ${point}`);
    for (const workspace of this.workspaces) {
      const look = () => workspace.command("nxc status", async () => {});
      this.timeline.after(this.chance.below(this.chance.pick([500, 100_000])), look);
    }
  }

  failWith(error: unknown): void {
    if (error instanceof Crashed) return;
    const { stack } = ((error as Error).cause ?? error) as Error;
    this.observer.report("no-internal-error", [stack ?? String(error)]);
  }

  trace(workspace: Workspace | undefined, text: string): void {
    const seconds = () => (this.timeline.now / 1000).toFixed(3).padStart(10);
    this.print?.(`${seconds()}  ${(workspace?.name ?? "").padEnd(10)}  ${text}`);
  }

  #trustOthers(workspace: Workspace): void {
    for (const { name, root } of this.workspaces) {
      if (name === workspace.name || this.chance.oneIn(30)) continue;
      const store: Store = storeOn(workspace.disk);
      store.trust.put({ kind: "workspace", id: name, key: keyOf(root).key, since: 0 });
    }
  }
}
