import type { RunningTurn } from "../world/turn.js";
import type { Workspace } from "../world/workspace.js";
import type { World } from "../world/world.js";
import { caseOf, describe } from "./facts.js";
import { readBeforeActing } from "./guards.js";
import type { Invariant, Watcher } from "./invariant.js";
import { budgetsHold, depthHolds } from "./limits.js";
import { deliveredOnce, neverLost } from "./messages.js";
import { neverStalled } from "./progress.js";
import { stateIsLog } from "./replay.js";
import { oneHolder, oneTurn } from "./turns.js";

const INVARIANTS = {
  "never-lost": neverLost,
  "delivered-once": deliveredOnce,
  "never-stalled": neverStalled,
  "one-turn": oneTurn,
  "one-holder": oneHolder,
  "read-before-acting": readBeforeActing,
  "budgets-hold": budgetsHold,
  "depth-holds": depthHolds,
  "state-is-log": stateIsLog,
} satisfies Record<string, Watcher>;

export interface Violation {
  invariant: keyof typeof INVARIANTS | "no-internal-error";
  problem: string;
}

/** Tells each invariant what happens. It throws nothing, since the code under test might catch that. */
export class Observer {
  /** The first one ends the run. */
  violation: Violation | undefined;
  /** The kinds of thing that have happened, to show what a set of seeds covers. */
  readonly cases = new Set<string>();
  readonly #turns = new Set<RunningTurn>();
  readonly #watching = new Map<Workspace, (readonly [Violation["invariant"], Invariant])[]>();

  constructor(readonly world: World) {}

  afterCommit(workspace: Workspace): void {
    const operations = new Set<string>();
    for (const event of workspace.ledger.newEvents()) {
      const { fact } = event;
      operations.add(event.operation);
      if (this.world.print) this.world.trace(workspace, `  ${describe(fact)}`);
      this.met(caseOf(fact));
      if (fact.type === "turn-interrupted" && fact.cause.code === "unexpected") {
        this.report("no-internal-error", [fact.cause.msg]);
      }
      this.#tell(workspace, (it) => it.logged?.(event));
    }
    for (const row of workspace.ledger.newEntries())
      this.#tell(workspace, (it) => it.written?.(row));
    this.#tell(workspace, (it) => it.committed?.(operations));
  }

  acknowledged(workspace: Workspace, note: string): void {
    this.#tell(workspace, (it) => it.acknowledged?.(note));
  }

  turnBegan(turn: RunningTurn): void {
    const { workspace } = turn.site;
    const others = this.turnsIn(workspace);
    this.#turns.add(turn);
    this.#tell(workspace, (it) => it.turnBegan?.(turn, others));
  }

  turnsIn(workspace: Workspace): RunningTurn[] {
    return [...this.#turns].filter(
      ({ site }) => site.process.alive && site.workspace === workspace,
    );
  }

  turnEnded(turn: RunningTurn): void {
    this.#turns.delete(turn);
  }

  modelAsked({ site, session }: RunningTurn, conversation: string | undefined): void {
    this.#tell(site.workspace, (it) => it.modelAsked?.(session, conversation));
  }

  commandRan({ site, session }: RunningTurn, line: string): void {
    this.#tell(site.workspace, (it) => it.commandRan?.(session, line));
  }

  atRest(): void {
    for (const workspace of this.world.workspaces) this.#tell(workspace, (it) => it.atRest?.());
  }

  met(kind: string): void {
    this.cases.add(kind);
  }

  report(invariant: Violation["invariant"], problems: Iterable<string>): void {
    for (const problem of problems) {
      if (!this.violation) this.world.trace(undefined, `VIOLATED ${invariant}: ${problem}`);
      this.violation ??= { invariant, problem };
    }
  }

  #tell(workspace: Workspace, ask: (invariant: Invariant) => Iterable<string> | undefined): void {
    const watching =
      this.#watching.get(workspace) ??
      Object.entries(INVARIANTS).map(
        ([name, watch]) => [name as Violation["invariant"], watch(workspace)] as const,
      );
    this.#watching.set(workspace, watching);
    try {
      for (const [name, invariant] of watching) this.report(name, ask(invariant) ?? []);
    } catch (error) {
      this.world.failWith(error);
    }
  }
}
