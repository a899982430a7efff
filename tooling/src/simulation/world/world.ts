import type { Ids } from "@troupe/core";
import { sequentialIds } from "@troupe/testing";
import { Findings, type Trace } from "../observer/findings.js";
import { BIASES, type Bias, hasProject } from "../scenario/bias.js";
import { Chance } from "../scenario/chance.js";
import { Timeline } from "./timeline.js";

/** Thrown into the code of a process that has crashed. */
export class Crashed extends Error {}

/** What all the processes of one run share: time, chance, ids and faults. */
export class World {
  readonly chance: Chance;
  readonly timeline = new Timeline();
  readonly ids: Ids = sequentialIds();
  readonly findings: Findings;
  readonly bias: Bias;
  /** How many more model responses may misbehave. After that nothing fails, so all work must end. */
  faultsLeft: number;
  /** Goes up whenever a process uses a database. */
  activity = 0;
  lastCommitAt = 0;
  isOver = false;
  onCrash = () => {};
  readonly #crashOneIn: number;
  #notes = 0;

  constructor(seed: number, print?: (line: string) => void) {
    const chance = new Chance(seed);
    this.chance = chance;
    this.bias = chance.weighted(BIASES);
    this.faultsLeft = this.bias === "deep" ? 80 : chance.pick([2, 4, 4, 8, 8, 24]);
    if (hasProject(this.bias)) this.faultsLeft *= 3;
    this.#crashOneIn = chance.pick([8, 30, 100, 1000]);
    const trace: Trace = (workspace = "", text) => {
      const seconds = (this.timeline.now / 1000).toFixed(3);
      print?.(`${seconds.padStart(10)}  ${workspace.padEnd(10)}  ${text}`);
    };
    this.findings = new Findings(print && trace);
  }

  /** A message body that occurs once in a run, so that it can be followed wherever it is quoted. */
  note(): string {
    this.#notes += 1;
    // The store cuts only a body of some length out of the rows that quote it.
    return `note-${this.#notes}${this.#notes % 2 === 0 ? "-long-enough-to-quote" : ""}`;
  }

  /**
   * Timers fire later the longer nothing has happened, so that hours of polling take fewer steps. The delay stays under
   * a minute, since the product would take a longer one to mean that the machine slept.
   */
  lateness(): number {
    return Math.min(this.chance.below(this.timeline.now - this.lastCommitAt), 58_000);
  }

  /** A fault point that is seldom passed gives its own odds. */
  isTimeToCrash(oneIn = this.#crashOneIn): boolean {
    return this.faultsLeft > 0 && this.chance.oneIn(oneIn);
  }

  failWith(error: unknown): void {
    if (!(error instanceof Crashed)) this.findings.reportError(error);
  }

  trace(workspace: string | undefined, text: string): void {
    this.findings.trace?.(workspace, text);
  }
}
