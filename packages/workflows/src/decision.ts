import type { Ids } from "@troupe/core";
import type { Evidence, Executor } from "@troupe/declarations";
import { outputOfNothing, planOf } from "./calls.js";
import { checkGuards, dueTransition } from "./checks.js";
import { ARGUMENTS, brokenPromise, missingOutputs, writesOf } from "./contracts.js";
import { type Definition, stateOf, transitionOf } from "./definition.js";
import { holds } from "./guards.js";
import {
  type Attempt,
  type Author,
  type Execution,
  evolve,
  type Instance,
  type Outcome,
  type Values,
  type WorkflowFact,
} from "./instance.js";
import { type Refusal, Refused, refusalOf } from "./refusal.js";
import { scopeOf } from "./scope.js";
import { joined } from "./steps.js";
import { validated } from "./validation.js";

export interface Decision {
  instance: Instance;
  facts: WorkflowFact[];
  /** The refusal or failure to report to the caller. */
  error?: Refusal;
}

/** All that a decision takes from outside. */
export interface Moment {
  now: number;
  ids: Ids;
}

type Stop = "transition-refused" | "executor-failed" | "workflow-halted";

/** Collects a decision's facts and applies them. `begin` either adds a fact or throws `Refused`, never both. */
export class DecisionBuilder {
  readonly #facts: WorkflowFact[] = [];
  #error: Refusal | undefined;

  constructor(
    readonly definition: Definition,
    public instance: Instance,
    readonly moment: Moment,
  ) {}

  get decision(): Decision {
    return { instance: this.instance, facts: this.#facts, error: this.#error };
  }

  add(fact: WorkflowFact): this {
    this.#facts.push(fact);
    this.instance = evolve(this.instance, fact);
    return this;
  }

  /** Sets the error to report to the caller. A later error replaces it. */
  tell(error: Refusal): this {
    this.#error = error;
    return this;
  }

  stop(type: Stop, transition: string, why: Refusal): this {
    return this.tell(why).add({ type, transition, ...why });
  }

  /** Begins the transition's executor or, if it has nothing to wait for, fires it. */
  begin(attempt: Attempt): void {
    const { definition, instance, moment } = this;
    const transition = transitionOf(definition, instance, attempt.transition);
    const scope = scopeOf(definition, instance, attempt.arguments);
    const plan = planOf(transition, instance, scope, moment);
    if (!plan) {
      this.#fire(attempt, outputOfNothing(transition.executor, attempt.arguments));
      return;
    }
    const execution: Execution = { ...attempt, id: moment.ids("event"), ...plan, thread: null };
    const outcome = plan.task.kind === "parallel" ? joined(plan.task, execution) : undefined;
    if (!outcome) this.add({ type: "executor-begun", execution });
    else if ("output" in outcome) this.#fire(execution, outcome.output);
    else throw new Refused(outcome.failure.code, outcome.failure.message);
  }

  /** Ends the executor that has begun, and goes on if it has succeeded. */
  end(outcome: Outcome): this {
    const execution = this.instance.execution as Execution;
    const { transition, by, depth, task, thread } = execution;
    const failure =
      "failure" in outcome
        ? outcome.failure
        : refusalOf(() => this.#fire(execution, outcome.output));
    if (!failure) return this.chain(by, depth);
    const mayHaveLeft = thread !== null || task.kind === "workflow" || task.kind === "parallel";
    const isSubmitted = depth === 0 && !this.instance.isEntering;
    const isHeard = isSubmitted && !mayHaveLeft && failure.code !== "EXECUTOR_INTERRUPTED";
    return this.stop(isHeard ? "executor-failed" : "workflow-halted", transition, failure);
  }

  /** Branch conditions see the context with the transition's outputs applied. */
  #fire(attempt: Attempt & Pick<Execution, "branches">, output: Values): void {
    const { definition, instance } = this;
    const transition = transitionOf(definition, instance, attempt.transition);
    const before = scopeOf(definition, instance, attempt.arguments, output);
    const writes = writesOf(definition, transition, before);
    const evidence = evidenceOf(transition.executor, attempt.branches);
    const results = { writes, ...(evidence.length > 0 && { evidence }) };
    if (instance.isEntering) {
      this.add({ type: "state-entered", state: instance.state, ...results });
      return;
    }
    const entered = evolve(instance, { type: "state-entered", state: instance.state, ...results });
    const after = { ...before, context: entered.context };
    const branch = transition.branches.findIndex(({ when }) =>
      holds([when], definition, entered, after),
    );
    const to = transition.branches[branch]?.target ?? transition.target;
    this.add({
      type: "transition-fired",
      transition: transition.name,
      from: instance.state,
      to,
      arguments: attempt.arguments,
      ...results,
      branch: branch === -1 ? null : branch,
      automatic: attempt.depth > 0,
      ...(attempt.depth === 0 && { by: attempt.by }),
      ...(stateOf(definition, to).onEnter && { isEntering: true }),
    });
  }

  /** Runs entries and deterministic transitions until none is due, or one has an executor to wait for. */
  chain(by: Author, taken: number): this {
    const { definition } = this;
    const { maxChainDepth } = definition.workflow;
    for (let depth = taken; !this.instance.execution; ) {
      const { instance } = this;
      const { onEnter, outcome } = stateOf(definition, instance.state);
      if (outcome && !instance.isEntering) return this.#conclude();
      const { due, refusal: unknown } = instance.isEntering
        ? { due: onEnter, refusal: undefined }
        : dueTransition(definition, instance);
      if (!due) break;
      if (unknown) return this.stop("workflow-halted", due.name, unknown);
      if (!instance.isEntering && ++depth > maxChainDepth) {
        const message = `The chain stopped at maxChainDepth, ${maxChainDepth}. Submit "${due.name}" to go on.`;
        const why = { code: "CHAIN_DEPTH_EXCEEDED", message };
        return this.add({ type: "workflow-halted", transition: due.name, ...why });
      }
      const refusal = refusalOf(() => {
        if (instance.isEntering) checkGuards(definition, instance, due, {}, by);
        const args = validated({}, due.inputSchema, ARGUMENTS);
        this.begin({ transition: due.name, arguments: args, by, depth });
      });
      if (refusal) return this.stop("workflow-halted", due.name, refusal);
    }
    return this;
  }

  #conclude(): this {
    const { definition } = this;
    const state = stateOf(definition, this.instance.state);
    if (state.outcome !== "success") return this;
    const writes = missingOutputs(definition.workflow, this.instance);
    if (Object.keys(writes).length > 0) this.add({ type: "outputs-completed", writes });
    const failure = brokenPromise(definition, state, this.instance);
    return failure ? this.add({ type: "workflow-failed", ...failure }) : this;
  }
}

/** The evidence that the executor declares, and that of each branch which has succeeded. */
function evidenceOf(executor: Executor, branches: Execution["branches"] = []): Evidence[] {
  const declared = executor.kind === "parallel" ? executor.branches : [];
  const succeeded = branches.flatMap((it, index) => {
    if (!("output" in it)) return [];
    return (Array.isArray(declared) ? declared[index] : declared.do) ?? [];
  });
  return [...succeeded, executor].flatMap(({ evidence }) => evidence ?? []);
}
