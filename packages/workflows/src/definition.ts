import type {
  Rule,
  Transition,
  Workflow,
  WorkflowGuard,
  WorkflowState,
} from "@troupe/declarations";
import type { Instance } from "./instance.js";
import { Refused } from "./refusal.js";
import { compiled } from "./validation.js";

/** The frozen workflow and rules of an instance. Later edits to the files do not change them. */
export interface Definition {
  workflow: Workflow;
  /** Every rule and script that it names. Here `body` is the key under which the text is frozen. */
  rules: Rule[];
  /** Absent from definitions that the first release froze. Their guards treat an unwritten context key as null. */
  isStrict?: true;
  /** `$.run.repo_root`. It is not frozen, since a workspace may be moved. */
  root: string;
}

/** Tells a script from a rule of the same subject. */
export const SCRIPT_PREFIX = "script:";

export function stateOf({ workflow }: Definition, name: string): WorkflowState {
  const state = workflow.states.find((state) => state.name === name);
  if (!state) throw new Error(`${workflow.id} has no state ${name}`);
  return state;
}

export function hasEnded(definition: Definition, instance: Instance): boolean {
  const { state, failure, isEntering } = instance;
  return failure !== undefined || (!isEntering && stateOf(definition, state).outcome !== undefined);
}

/** No transition is on offer before the state's `onEnter` has run. */
export function movesOf(definition: Definition, instance: Instance): Transition[] {
  const { onEnter, transitions } = stateOf(definition, instance.state);
  if (instance.failure) return [];
  return instance.isEntering && onEnter ? [onEnter] : transitions;
}

/**
 * In a state with a human transition, a deterministic one counts as human too. Otherwise an agent could
 * submit it to bypass the person.
 */
export function actorOf(definition: Definition, instance: Instance, { actor }: Transition) {
  const needsPerson = movesOf(definition, instance).some((move) => move.actor === "human");
  return actor === "deterministic" && needsPerson ? "human" : actor;
}

export function transitionOf(definition: Definition, instance: Instance, name: string): Transition {
  const { state } = instance;
  const moves = movesOf(definition, instance);
  const transition = moves.find((transition) => transition.name === name);
  if (transition) return transition;
  const names = moves.map((transition) => transition.name).join(", ") || "none";
  const message = hasEnded(definition, instance)
    ? `The workflow has ended, in the state "${state}".`
    : `The state "${state}" has no transition "${name}" now. It has: ${names}.`;
  throw new Refused("INVALID_TRANSITION", message);
}

export function scriptOf(definition: Definition, subject: string): Rule {
  const marked = definition.rules.find((rule) => rule.subject === SCRIPT_PREFIX + subject);
  return marked ?? ruleOf(definition, subject);
}

/** The rule or script that a guard wants read, if it wants one. */
export function readingFor(definition: Definition, guard: WorkflowGuard): Rule | undefined {
  if (!("subject" in guard)) return undefined;
  return (guard.kind === "script_acknowledged" ? scriptOf : ruleOf)(definition, guard.subject);
}

/** A rule of the frozen copy. The namespace may be left out if the subject is unambiguous. */
export function ruleOf({ rules }: Definition, subject: string): Rule {
  const [qualified, another] = rules.filter((rule) => rule.subject.endsWith(`/${subject}`));
  const rule = rules.find((rule) => rule.subject === subject) ?? (another ? undefined : qualified);
  if (rule) return rule;
  const subjects = rules.map((rule) => rule.subject).join(", ") || "none";
  const message = `This instance has no rule "${subject}". It has: ${subjects}.`;
  throw new Refused("UNKNOWN_SUBJECT", message);
}

/** Refuses a workflow that could not be run to its end as it is written. */
export function checkRunnable(workflow: Workflow): void {
  const { id, unsupported, inputSchema, blackboard, outputs = {}, states } = workflow;
  if (unsupported.length > 0) {
    const message = `${id} cannot be started, as it needs ${unsupported.join(", ")}. \`nxs check\` shows where.`;
    throw new Refused("UNSUPPORTED_FEATURE", message);
  }
  compiled(inputSchema ?? true, `The inputSchema of ${id}`);
  for (const [key, schema] of Object.entries(blackboard)) {
    compiled(schema, `"blackboard.${key}" of ${id}`);
  }
  for (const [key, schema] of Object.entries(outputs))
    compiled(schema, `"outputs.${key}" of ${id}`);
  for (const { name, inputSchema } of states.flatMap((state) => state.transitions)) {
    compiled(inputSchema ?? true, `The inputSchema of "${name}" in ${id}`);
  }
}
