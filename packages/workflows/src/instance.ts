import type { Evidence, Reliability } from "@troupe/declarations";
import type { RuleVersion } from "@troupe/registry";
import type { Refusal } from "./refusal.js";

export type Values = Record<string, unknown>;

/**
 * One run of a workflow, derived from its facts. It is stored as JSON for good, so a key that is added
 * here has to be optional.
 */
export interface Instance extends StartFields {
  /** How many transitions have fired. */
  version: number;
  readings: RuleVersion[];
  /** The threads whose answers it may hold. */
  threads: string[];
  /** By kind, how much has been recorded. */
  evidence?: Record<string, number>;
  /** Who last submitted a transition of it, or of a child that has ended. */
  mover?: Author;
  /** The executor that has begun and not ended. No transition fires meanwhile. */
  execution: Execution | null;
  /** Why its automatic transitions stopped. The next transition clears it. */
  halt: Refusal | null;
  /** The transition at which they stopped. */
  haltedAt?: string;
  hasTimedOut?: true;
  /** It has failed, whatever its state says. */
  failure?: Failure;
}

export interface StartFields {
  id: string;
  definitionId: string;
  /** The hash of its frozen definition. A child has the same one as its parent. */
  definition: string;
  runId: string | null;
  startedBy: Author;
  startedAt?: number;
  /** The config that it was loaded from, if that is not the workspace's own. */
  config?: string;
  /** Its `$.run.repo_root`, relative to the workspace's root, if it is another folder. */
  root?: string;
  parent?: Lineage;
  state: string;
  /** The state's `onEnter` has yet to run. */
  isEntering?: boolean;
  input: Values;
  context: Values;
}

export interface Lineage {
  id: string;
  /** 1 for the child of an instance that has no parent. */
  depth: number;
  /** The product of the numbers of branches that have led to it. */
  width: number;
  /** The parent's threads, whose answers may be in the input. */
  threads: string[];
}

export interface Failure {
  reason: "guard_unmet" | "output_mismatch" | "timed_out" | "cancelled";
  message: string;
}

/** Only a `person` may submit a human transition. An `agent` is a program that acts in their name. */
export type Author =
  { kind: "person" | "agent"; name: string } | { kind: "session"; name: string; session: string };

/** A transition that has been accepted and has not fired yet. */
export interface Attempt {
  transition: string;
  arguments: Values;
  by: Author;
  /** Its place in a chain of deterministic transitions, or 0 if it was submitted. */
  depth: number;
}

export interface Execution extends Attempt, Progress {
  id: string;
  task: Call | Fork;
  /** For a fork, how far each of its calls has got. */
  branches?: Branch[];
}

interface Progress {
  /** A persona's thread, once it is open. From then on no process has to wait for the answer. */
  thread: string | null;
  /** When it fails, if it has not ended. */
  deadline?: number;
}

export type Branch = { status: "queued" } | ({ status: "begun" } & Progress) | EndedBranch;
export type EndedBranch = { status: "ended" } & Outcome;
export type Outcome = { output: Values } | { failure: Refusal };

export interface Fork {
  kind: "parallel";
  /** Null for a branch that had nothing to run. */
  calls: (Call | null)[];
  /** How many have to succeed. */
  needed: number;
  atOnce: number;
  bails: boolean;
}

/** An executor with its paths filled in. */
export type Call = { reliability?: Reliability } & (
  | ProgramCall
  | { kind: "persona"; to: string; message: string }
  | { kind: "mcp"; connection: string; tool: string; arguments: Values }
  | RestCall
  | ChildCall
);

export type ProgramCall = {
  args: string[];
  treatNonZeroAsFailure: boolean;
  workingDirectory?: string;
  env?: Record<string, string>;
  /** The streams that the transition does not read, which may therefore be of any length. */
  unread?: ("stdout" | "stderr")[];
} & ({ kind: "cli"; connection?: string; command?: string } | { kind: "script"; subject: string });

export interface RestCall {
  kind: "rest";
  connection: string;
  method: string;
  /** Its values are escaped. */
  path: string;
  query: [name: string, value: string][];
  headers: Record<string, string>;
  body?: unknown;
}

export interface ChildCall {
  kind: "workflow";
  /** The child's id is recorded before it starts, so it starts only once however often that is retried. */
  child: string;
  definitionId: string;
  input: Values;
  /** Maps each key of the parent's context to the child's key that fills it. Without it, all keys are returned. */
  outputs?: Record<string, string>;
  repoRoot?: string;
}

/** What can happen to an instance. These are stored permanently: add new ones, never change one. */
export type WorkflowFact =
  | ({ type: "workflow-started" } & StartFields)
  /** `body` is the key under which the rule's text is frozen. */
  | { type: "rule-read"; subject: string; hash: string; body: string }
  | ({ type: "transition-refused"; transition: string } & Refusal)
  | { type: "executor-begun"; execution: Execution }
  | { type: "executor-commissioned"; thread: string; branch?: number }
  | ({ type: "executor-retried"; branch?: number } & Refusal)
  | { type: "branch-begun"; branch: number; deadline?: number }
  | ({ type: "branch-ended"; branch: number } & Outcome)
  /** The transitions that follow run in the name of `by`, who last moved the child on. */
  | { type: "child-ended"; child: string; threads: string[]; by?: Author }
  /** The submitter receives the error directly, so the instance is not marked as halted. */
  | ({ type: "executor-failed"; transition: string } & Refusal)
  | ({ type: "workflow-halted"; transition: string } & Refusal)
  | ({
      type: "transition-fired";
      transition: string;
      from: string;
      to: string;
      arguments: Values;
      /** The index of the branch that chose the target. */
      branch: number | null;
      automatic: boolean;
      /** Who submitted it, if anybody did. */
      by?: Author;
      isEntering?: boolean;
    } & Results)
  | ({ type: "state-entered"; state: string } & Results)
  | { type: "workflow-timed-out"; from: string; to: string; isEntering: boolean }
  /** Declared outputs that had no value have been given their defaults. */
  | { type: "outputs-completed"; writes: Values }
  | ({ type: "workflow-failed" } & Failure);

interface Results {
  writes: Values;
  evidence?: Evidence[];
}

export function newInstance(fields: StartFields): Instance {
  const threads = fields.parent?.threads ?? [];
  return { ...fields, version: 0, readings: [], threads, execution: null, halt: null };
}

const AT_REST = { execution: null, halt: null, haltedAt: undefined };

export function evolve(instance: Instance, fact: WorkflowFact): Instance {
  const { execution, readings, version } = instance;
  switch (fact.type) {
    case "workflow-started":
    case "transition-refused":
    case "executor-retried":
      return instance;
    case "rule-read": {
      const { subject, hash } = fact;
      const others = readings.filter((reading) => reading.subject !== subject);
      return { ...instance, readings: [...others, { subject, hash }] };
    }
    case "executor-begun":
      return { ...instance, execution: fact.execution };
    case "executor-failed":
      return { ...instance, execution: null };
    case "executor-commissioned": {
      const { thread, branch } = fact;
      const asked = { ...instance, threads: [...instance.threads, thread] };
      if (branch !== undefined) return withBranch(asked, branch, (it) => ({ ...it, thread }));
      return { ...asked, execution: execution && { ...execution, thread } };
    }
    case "branch-begun": {
      const { branch, deadline } = fact;
      return withBranch(instance, branch, () => ({ status: "begun", thread: null, deadline }));
    }
    case "branch-ended": {
      const { type: _, branch, ...outcome } = fact;
      return withBranch(instance, branch, () => ({ status: "ended", ...outcome }));
    }
    case "child-ended": {
      const { by } = fact;
      const threads = [...new Set([...instance.threads, ...fact.threads])];
      if (!by || !execution) return { ...instance, threads };
      // Somebody submitted a transition of the child, so the chain's depth starts again at this transition.
      const depth = Math.min(execution.depth, 1);
      return { ...instance, threads, mover: by, execution: { ...execution, by, depth } };
    }
    case "workflow-halted": {
      const { code, message, transition: haltedAt } = fact;
      return { ...instance, execution: null, halt: { code, message }, haltedAt };
    }
    case "transition-fired": {
      const { to: state, isEntering, by: mover = instance.mover } = fact;
      return { ...withResults(instance, fact), state, isEntering, mover, version: version + 1 };
    }
    case "state-entered":
      return { ...withResults(instance, fact), isEntering: false };
    case "outputs-completed":
      return withResults(instance, fact);
    case "workflow-timed-out": {
      const { to: state, isEntering } = fact;
      const moved = { state, isEntering, version: version + 1 };
      return { ...instance, ...AT_REST, ...moved, hasTimedOut: true };
    }
    case "workflow-failed":
      return { ...instance, ...AT_REST, failure: { reason: fact.reason, message: fact.message } };
  }
}

function withResults(instance: Instance, { writes, evidence = [] }: Results): Instance {
  const counts = new Map(Object.entries(instance.evidence ?? {}));
  for (const { kind } of evidence) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return {
    ...instance,
    ...AT_REST,
    context: { ...instance.context, ...writes },
    ...(counts.size > 0 && { evidence: Object.fromEntries(counts) }),
  };
}

function withBranch(instance: Instance, index: number, change: (it: Branch) => Branch): Instance {
  const { execution } = instance;
  const branches = execution?.branches?.map((it, at) => (at === index ? change(it) : it));
  return { ...instance, execution: execution && { ...execution, branches } };
}
