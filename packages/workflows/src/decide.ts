import { formatDuration } from "@troupe/core";
import { deadlineOf } from "./calls.js";
import { checkActor, checkChoice, checkGuards, checkIdle, checkVersion } from "./checks.js";
import { ARGUMENTS, firstContext, inputFor } from "./contracts.js";
import { type Decision, DecisionBuilder, type Moment } from "./decision.js";
import {
  checkRunnable,
  type Definition,
  hasEnded,
  ruleOf,
  stateOf,
  transitionOf,
} from "./definition.js";
import {
  type Author,
  type Call,
  type Execution,
  type Instance,
  newInstance,
  type Outcome,
  type StartFields,
  type Values,
} from "./instance.js";
import { type Refusal, Refused, refusalOf } from "./refusal.js";
import { valueAt } from "./scope.js";
import { joined, needsProcess, nextBranch, type Step, stepsOf } from "./steps.js";
import {
  checkExact,
  checkSize,
  MAX_CONTEXT_BYTES,
  MAX_INPUT_BYTES,
  validated,
} from "./validation.js";

const MOST_NESTING = 10;

export type Command =
  | Submission
  | { type: "read"; subject: string }
  /** `step` is the step's key. */
  | { type: "report"; step: string; report: Report }
  /** Does what `isDue` has found. */
  | { type: "go-on" }
  /** Its parent no longer waits for it. */
  | { type: "cancel" };

interface Submission {
  type: "submit";
  transition: string;
  expectedVersion: number;
  arguments: Values;
  by: Author;
}

/** What has become of a step. */
export type Report =
  | Outcome
  | { thread: string }
  /** An attempt has failed, and another follows. */
  | { retried: Refusal }
  /** The process that was running it is gone. */
  | { cutOff: Refusal }
  | { child: Instance; failure: Refusal | undefined };

export type StartRequest = Omit<
  StartFields,
  "definitionId" | "state" | "isEntering" | "context" | "startedAt"
>;

/** Throws if the workflow cannot run or the input does not fit it. `by` is the author of its first transitions. */
export function start(
  definition: Definition,
  request: StartRequest,
  by: Author,
  moment: Moment,
): Decision {
  const { workflow } = definition;
  checkRunnable(workflow);
  if (request.parent && request.parent.depth > MOST_NESTING)
    throw new Refused("LIMIT_EXCEEDED", `Workflows nest ${MOST_NESTING} deep at most.`);
  const input = inputFor(workflow, request.input, request.parent !== undefined);
  const fields: StartFields = {
    ...request,
    startedAt: moment.now,
    definitionId: workflow.id,
    state: workflow.initialState,
    ...(stateOf(definition, workflow.initialState).onEnter && { isEntering: true }),
    context: firstContext(definition, input),
    input,
  };
  return new DecisionBuilder(definition, newInstance(fields), moment)
    .add({ type: "workflow-started", ...fields })
    .chain(by, 0).decision;
}

export function decide(
  definition: Definition,
  instance: Instance,
  command: Command,
  moment: Moment,
): Decision {
  const builder = new DecisionBuilder(definition, instance, moment);
  switch (command.type) {
    case "submit": {
      const { transition, by } = command;
      const refusal = refusalOf(() => {
        const args = admit(definition, instance, command);
        builder.begin({ transition, arguments: args, by, depth: 0 });
      });
      if (refusal) return builder.stop("transition-refused", transition, refusal).decision;
      return builder.chain(by, 0).decision;
    }
    case "read": {
      const { subject, hash, body } = ruleOf(definition, command.subject);
      return builder.add({ type: "rule-read", subject, hash, body }).decision;
    }
    case "report": {
      // Several processes may report on one step. The first to do so counts.
      const step = stepsOf(instance).find(({ key }) => key === command.step);
      return (step ? takeReport(builder, step, command.report) : builder).decision;
    }
    case "go-on":
      return (whatIsDue(definition, instance, moment.now)?.(builder) ?? builder).decision;
    case "cancel": {
      if (hasEnded(definition, instance)) return builder.decision;
      const message = `Its parent, ${instance.parent?.id}, no longer waits for it.`;
      return builder.add({ type: "workflow-failed", reason: "cancelled", message }).decision;
    }
  }
}

/** The submission's arguments with their defaults, if every check lets it through. */
function admit(definition: Definition, instance: Instance, submission: Submission): Values {
  const { by } = submission;
  checkVersion(instance, submission.expectedVersion);
  checkIdle(instance);
  const transition = transitionOf(definition, instance, submission.transition);
  checkActor(definition, instance, transition, by);
  checkSize(submission.arguments, "The arguments", MAX_INPUT_BYTES);
  checkExact(submission.arguments, ARGUMENTS);
  const given = instance.isEntering ? {} : submission.arguments;
  const args = validated(given, transition.inputSchema, ARGUMENTS);
  checkChoice(definition, instance, transition, args);
  checkGuards(definition, instance, transition, args, by);
  return args;
}

function takeReport(builder: DecisionBuilder, step: Step, report: Report): DecisionBuilder {
  const { branch, call } = step;
  if ("thread" in report) return builder.add({ type: "executor-commissioned", ...report, branch });
  if ("retried" in report)
    return builder.add({ type: "executor-retried", ...report.retried, branch });
  if ("cutOff" in report) {
    // Once the persona's thread is open, the process is free to exit, so this is no failure.
    return needsProcess(step) ? endStep(builder, step, { failure: report.cutOff }) : builder;
  }
  if (!("child" in report)) return endStep(builder, step, report);
  const { child, failure } = report;
  builder.add({ type: "child-ended", child: child.id, threads: child.threads, by: child.mover });
  return endStep(builder, step, failure ? { failure } : { output: returnedBy(child, call) });
}

function returnedBy({ context }: Instance, call: Call): Values {
  if (call.kind !== "workflow" || !call.outputs) return context;
  const keys = Object.values(call.outputs);
  return Object.fromEntries(keys.map((key) => [key, valueAt(context, [key]) ?? null]));
}

function endStep(builder: DecisionBuilder, step: Step, outcome: Outcome): DecisionBuilder {
  const { branch, execution } = step;
  if (branch === undefined || execution.task.kind !== "parallel") return builder.end(outcome);
  const failure = refusalOf(() =>
    checkSize([execution.branches, outcome], "The branches' outputs", MAX_CONTEXT_BYTES),
  );
  builder.add({ type: "branch-ended", branch, ...(failure ? { failure } : outcome) });
  const whole = joined(execution.task, builder.instance.execution as Execution);
  return whole ? builder.end(whole) : builder;
}

/** Whether a time-out has passed or a branch may begin. */
export const isDue = (definition: Definition, instance: Instance, now: number): boolean =>
  whatIsDue(definition, instance, now) !== undefined;

type Move = (builder: DecisionBuilder) => DecisionBuilder;

function whatIsDue(definition: Definition, instance: Instance, now: number): Move | undefined {
  const { execution } = instance;
  if (isTooOld(definition, instance, now)) return timeOut;
  if (!execution) return undefined;

  const isLate = ({ deadline = Number.POSITIVE_INFINITY }) => deadline <= now;
  const message = `The executor of "${execution.transition}" ran out of time.`;
  const late = { failure: { code: "EXECUTOR_FAILED", message } };
  if (isLate(execution)) return (builder) => builder.end(late);
  const step = stepsOf(instance).find(isLate);
  if (step) return (builder) => endStep(builder, step, late);

  const branch = nextBranch(instance);
  if (branch === undefined || execution.task.kind !== "parallel") return undefined;
  const deadline = deadlineOf(execution.task.calls[branch] as Call, now);
  return (builder) => builder.add({ type: "branch-begun", branch, deadline });
}

/** A running program is allowed to end before the time-out applies, so that its outcome is recorded. */
function isTooOld(definition: Definition, instance: Instance, now: number): boolean {
  const { timeout } = definition.workflow;
  const { startedAt = now, hasTimedOut } = instance;
  if (!timeout || hasTimedOut || now < startedAt + timeout.ms) return false;
  const isTerminal = stateOf(definition, instance.state).outcome !== undefined;
  return !isTerminal && !instance.failure && !stepsOf(instance).some(needsProcess);
}

function timeOut(builder: DecisionBuilder): DecisionBuilder {
  const { definition, instance } = builder;
  const { ms = 0, target: to } = definition.workflow.timeout ?? {};
  const message = `The instance has timed out after ${formatDuration(ms)}.`;
  builder.tell({ code: "WORKFLOW_TIMED_OUT", message });
  if (!to) return builder.add({ type: "workflow-failed", reason: "timed_out", message });
  const isEntering = stateOf(definition, to).onEnter !== undefined;
  return builder
    .add({ type: "workflow-timed-out", from: instance.state, to, isEntering })
    .chain(instance.mover ?? instance.startedBy, 0);
}
