import { budgetsHold } from "./budgets.js";
import { depthHolds } from "./depth.js";
import type { Findings } from "./findings.js";
import { readBeforeActing } from "./guards.js";
import type { History } from "./history.js";
import type { Invariant, Observed, Watcher } from "./invariant.js";
import { baseIsGreen, landsOnce, noWorktreeLeft } from "./landings.js";
import { converges, oneMachine, reachesAll, strangersWait } from "./machines.js";
import { deliveredOnce, neverLost, steeredOnce } from "./messages.js";
import { neverStalled } from "./progress.js";
import { stateIsLog } from "./replay.js";
import { closesOnResult, parallelHolds } from "./runs.js";
import { firesOnce } from "./schedules.js";
import { oneHolder, oneTurn } from "./turns.js";
import { oneChild, runsOnce } from "./workflows.js";

const EVERYWHERE: Record<string, Watcher> = {
  "never-stalled": neverStalled,
  "one-turn": oneTurn,
  "one-holder": oneHolder,
  "read-before-acting": readBeforeActing,
  "budgets-hold": budgetsHold,
  "depth-holds": depthHolds,
  "state-is-log": stateIsLog,
};

const ON_ONE_MACHINE: Record<string, Watcher> = {
  "never-lost": neverLost,
  "delivered-once": deliveredOnce,
  "steered-once": steeredOnce,
  ...EVERYWHERE,
  "base-is-green": baseIsGreen,
  "lands-once": landsOnce,
  "no-worktree-left": noWorktreeLeft,
  "closes-on-result": closesOnResult,
  "parallel-holds": parallelHolds,
  "fires-once": firesOnce,
  "runs-once": runsOnce,
  "one-child": oneChild,
};

const ON_SEVERAL: Record<string, Watcher> = {
  "one-machine": oneMachine,
  "strangers-wait": strangersWait,
  "reaches-all": reachesAll,
  converges,
  ...EVERYWHERE,
};

interface Turn {
  session: string;
  process: { alive: boolean };
}

type Hook = keyof Invariant;
type Given = Pick<Observed, "history" | "declared" | "now" | "strangersNotes">;

/** Tells each invariant what happens in one workspace, and reports the problems that they find. */
export class Observer {
  readonly history: History;
  readonly #turns = new Set<Turn>();
  readonly #listeners: Partial<Record<Hook, [string, (...args: unknown[]) => Iterable<string>][]>> =
    {};

  constructor(
    readonly findings: Findings,
    { others, ...given }: Given & { others(): Observer[] },
  ) {
    this.history = given.history;
    const named = (name = this.history.name) =>
      others().find(({ history }) => history.name === name) ?? this;
    const observed: Observed = {
      ...given,
      cases: findings.cases,
      runningSessions: (name) => named(name).#runningSessions(),
      historyOf: (name) => named(name).history,
      peers: () => others().map(({ history }) => history),
    };
    for (const [name, watch] of Object.entries(
      this.history.machine ? ON_SEVERAL : ON_ONE_MACHINE,
    )) {
      for (const [hook, listener] of Object.entries(watch(observed))) {
        this.#listeners[hook as Hook] ??= [];
        this.#listeners[hook as Hook]?.push([name, listener]);
      }
    }
  }

  afterCommit(): void {
    const { history } = this;
    const operations = new Set<string>();
    for (const event of history.newEvents()) {
      operations.add(event.operation);
      const isOwn = event.machine === history.machine;
      if (isOwn) this.findings.logged(history.name, event.fact);
      else
        this.findings.trace?.(history.name, `  takes in ${event.fact.type} of ${event.operation}`);
      this.tell(isOwn ? "logged" : "arrived", event);
    }
    for (const row of history.newEntries()) this.tell("written", row);
    this.tell("committed", operations);
  }

  turnBegan(turn: Turn): void {
    const others = this.#runningSessions();
    this.#turns.add(turn);
    this.tell("turnBegan", turn.session, others);
  }

  turnEnded(turn: Turn): void {
    if (this.#turns.delete(turn) && turn.process.alive) this.tell("turnEnded", turn.session);
  }

  /** Called when a turn asks its model, or runs a command. */
  turnActs(turn: Turn): void {
    if (!this.#turns.has(turn) && turn.process.alive)
      this.findings.report("one-turn", [`a turn of ${turn.session} goes on after its end`]);
  }

  tell<Name extends Hook>(hook: Name, ...args: Parameters<Required<Invariant>[Name]>): void {
    try {
      for (const [name, listener] of this.#listeners[hook] ?? [])
        this.findings.report(name, listener(...args));
    } catch (error) {
      this.findings.reportError(error);
    }
  }

  #runningSessions(): string[] {
    return [...this.#turns].filter(({ process }) => process.alive).map(({ session }) => session);
  }
}
