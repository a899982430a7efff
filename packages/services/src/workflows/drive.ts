// Advances instances as far as this process is needed: it runs their steps, drives their children, and applies results
// that arrived while no process was driving them. It reads everything from the database, so any call continues where a
// killed one stopped.

import { errorMessage, pause, TroupeError } from "@troupe/core";
import {
  type Author,
  type ChildCall,
  type Command,
  type Instance,
  isDue,
  needsProcess,
  type Refusal,
  type Report,
  type Step,
  stepsOf,
} from "@troupe/workflows";
import { answerIn } from "./answer.js";
import { endOfChild, openDescendants, rootOf, startChild } from "./children.js";
import { type Claim, claim } from "./claim.js";
import { type Committed, commitCommand } from "./commit.js";
import { definitionOf } from "./frozen.js";
import { findInstance, type Reached, type WorkflowCaller } from "./instances.js";
import { runStep } from "./run-step.js";

/** How soon a step is stopped once a time-out, or another process, has ended the wait for it. */
const LOOK_MS = 250;

/** Runs what a decision has begun, and all that follows from it. */
export function drive(
  who: WorkflowCaller,
  from: Committed,
  signal?: AbortSignal,
): Promise<Reached> {
  const driver = new Driver(who);
  driver.accept(from);
  return driver.reach(from.instance, signal);
}

/** Applies what has happened to the instance, its parents and its children while no process was driving them. */
export function catchUp(
  who: WorkflowCaller,
  instance: Instance,
  signal?: AbortSignal,
): Promise<Reached> {
  return new Driver(who).reach(instance, signal);
}

/** For the host: takes in a persona's answer, and runs the executors that follow it. */
export async function takeAnswer(
  mover: WorkflowCaller,
  id: string,
  signal: AbortSignal,
): Promise<void> {
  await catchUp(mover, findInstance(mover.storage, id), signal);
}

/** The work of one call. */
class Driver {
  /** By instance, the last thing that went wrong. */
  readonly #errors = new Map<string, Refusal>();
  /** By step, the claims that its commits have taken and that it has not used yet. */
  readonly #claims = new Map<string, Claim>();

  constructor(private readonly who: WorkflowCaller) {}

  accept({ instance, error, claim }: Committed): void {
    if (error) this.#errors.set(instance.id, error);
    if (claim) this.#claims.set(claim.key, claim);
  }

  async reach(from: Instance, signal?: AbortSignal): Promise<Reached> {
    const { storage } = this.who;
    const isAtRest =
      !from.parent &&
      !from.execution &&
      !isDue(definitionOf(storage, from), from, storage.clock.now());
    if (isAtRest) return { instance: from, error: this.#errors.get(from.id) };
    try {
      await this.#advance(rootOf(storage, from).id, signal ?? new AbortController().signal);
    } finally {
      for (const unused of this.#claims.values()) unused.release();
    }
    const instance = findInstance(storage, from.id);
    const family = [instance, ...openDescendants(storage, instance)];
    return { instance, error: family.map(({ id }) => this.#errors.get(id)).find(Boolean) };
  }

  /** Attends to each step of the instance once, side by side, until none is left that needs this process. */
  async #advance(id: string, signal: AbortSignal): Promise<void> {
    const { storage } = this.who;
    const seen = new Set<string>();
    const running = new Map<string, { stop: AbortController; done: Promise<void> }>();
    const thrown: unknown[] = [];
    let wake = new AbortController();
    const stop = (keys: string[]) => {
      const tasks = keys.flatMap((key) => running.get(key) ?? []);
      for (const task of tasks) task.stop.abort();
      return Promise.all(tasks.map(({ done }) => done));
    };
    const onAbort = () => wake.abort();
    signal.addEventListener("abort", onAbort);
    try {
      while (!signal.aborted && thrown.length === 0) {
        wake = new AbortController();
        const instance = findInstance(storage, id);
        const steps = stepsOf(instance);
        const unwanted = [...running.keys()].filter((key) => !steps.some((it) => it.key === key));
        if (unwanted.length > 0) {
          await stop(unwanted);
          continue;
        }
        if (this.#goOn(instance)) continue;
        for (const step of steps.filter(({ key }) => !seen.has(key))) {
          const own = new AbortController();
          const done = this.#attend(instance, step, own.signal)
            .catch((error) => void thrown.push(error))
            .finally(() => {
              running.delete(step.key);
              wake.abort();
            });
          seen.add(step.key);
          running.set(step.key, { stop: own, done });
        }
        if (running.size === 0) return;
        await pause(storage.clock, LOOK_MS, wake.signal);
      }
    } finally {
      signal.removeEventListener("abort", onAbort);
      await stop([...running.keys()]);
    }
    if (thrown.length > 0) throw thrown[0];
    // Nothing is stored, so the next call finds the step cut off, as it would after a kill.
    const cutOff = stepsOf(findInstance(storage, id)).find(
      (step) => needsProcess(step) && (seen.has(step.key) || this.#claims.has(step.key)),
    );
    if (cutOff) this.#errors.set(id, interrupted(cutOff));
  }

  /** Moves the instance on if it is due. Returns whether that changed anything. */
  #goOn(instance: Instance): boolean {
    const { storage } = this.who;
    if (!isDue(definitionOf(storage, instance), instance, storage.clock.now())) return false;
    const by = instance.execution?.by ?? instance.startedBy;
    return this.#commit(instance, by, { type: "go-on" }).facts.length > 0;
  }

  async #attend(instance: Instance, step: Step, signal: AbortSignal): Promise<void> {
    const { storage } = this.who;
    if (step.call.kind === "workflow")
      return this.#attendToChild(instance, step, step.call, signal);
    if (step.thread !== null) return this.#takeAnswer(instance, step, step.thread);

    const own = this.#claims.get(step.key);
    this.#claims.delete(step.key);
    const held = own ?? claim(storage, step.key);
    if (!held) return;
    try {
      if (own) return await this.#run(instance, step, own, signal);
      // Its outcome is unknown, so it is not run again unless somebody asks.
      await held.endLeftovers();
      this.#report(instance, step, { cutOff: interrupted(step) });
    } finally {
      held.release();
    }
  }

  async #run(instance: Instance, step: Step, claim: Claim, signal: AbortSignal): Promise<void> {
    const onRetry = (why: string) => this.#report(instance, step, { retried: failure(step, why) });
    const report = await runStep({ who: this.who, instance, step, claim, signal }, onRetry).catch(
      (error) => (signal.aborted ? undefined : { failure: failure(step, errorMessage(error)) }),
    );
    if (report) this.#report(instance, step, report);
  }

  #takeAnswer(instance: Instance, step: Step, thread: string): void {
    const answer = answerIn(this.who.storage, thread);
    if (!answer) return;
    const report = "output" in answer ? answer : { failure: failure(step, answer.problem) };
    this.#report(instance, step, report);
  }

  async #attendToChild(parent: Instance, step: Step, call: ChildCall, signal: AbortSignal) {
    const { storage } = this.who;
    try {
      if (!storage.store.instances.get(call.child))
        this.accept(startChild(storage, parent, step, call));
    } catch (error) {
      if (!(error instanceof TroupeError) || error.kind !== "refused") throw error;
      const why = `${call.definitionId} did not start (${error.code}): ${error.message}`;
      return this.#report(parent, step, { failure: failure(step, why) });
    }
    await this.#advance(call.child, signal);
    if (signal.aborted) return;
    const child = findInstance(storage, call.child);
    const end = endOfChild(storage, child, step);
    if (end)
      this.#report(parent, step, {
        child,
        failure: end.fault ? failure(step, end.fault) : undefined,
      });
  }

  #report(instance: Instance, { key, execution }: Step, report: Report): void {
    const by = ("child" in report && report.child.mover) || execution.by;
    this.#commit(instance, by, { type: "report", step: key, report });
  }

  #commit({ id }: Instance, by: Author, command: Command): Committed {
    const committed = commitCommand(this.who.storage, id, by, command);
    this.accept(committed);
    return committed;
  }
}

function failure({ execution }: Step, why: string): Refusal {
  const message = `The executor of "${execution.transition}" failed. ${why}`;
  return { code: "EXECUTOR_FAILED", message };
}

function interrupted({ execution }: Step): Refusal {
  const message =
    `The executor of "${execution.transition}" was cut off when its process ended, and was not run again. ` +
    "It may have done some or all of its work. Check, and submit the transition again if it is still needed.";
  return { code: "EXECUTOR_INTERRUPTED", message };
}
