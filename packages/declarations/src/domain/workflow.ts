import type { Rule } from "./rule.js";

/** A user's JSON Schema. Loading a file does not compile it. */
export type JsonSchema = Record<string, unknown> | boolean;

/**
 * A state machine as declared. It is plain, self-contained JSON, so an instance can keep a frozen
 * copy. Such copies are stored for good, so a key that is added here has to be optional.
 */
export interface Workflow {
  /** With its repository's namespace, if it has one. */
  id: string;
  description: string;
  initialState: string;
  initialContext: Record<string, unknown>;
  inputSchema?: JsonSchema;
  /** Replaces `inputSchema` when a parent workflow gives the input. Present only if it is less strict. */
  childInputSchema?: JsonSchema;
  /** By input, the value that stands in for an absent one or a null. */
  defaults?: Record<string, unknown>;
  /** By context key, the schema that its value must match when the workflow ends. */
  outputs?: Record<string, JsonSchema>;
  outcomes?: { id: string; statement: string; check: Comparison }[];
  /** An instance times out at this age. Without a `target`, it then fails. */
  timeout?: { ms: number; target?: string };
  blackboard: Record<string, JsonSchema>;
  skills: string[];
  maxChainDepth: number;
  states: WorkflowState[];
  /** The connections that its executors name. */
  connections: Connection[];
  /** The scripts that its executors and guards name. */
  scripts?: Script[];
  /** The ids of the workflows that its executors start. */
  children?: string[];
  /** The features that it uses and Troupe lacks, such as `the executor "llm"`. If there are any, it cannot start. */
  unsupported: string[];
}

/** It is read and frozen as a rule is, but has verbs and a hash of its own. */
export type Script = Rule;

export interface WorkflowState {
  name: string;
  goal?: string;
  guidance?: string;
  /** Present in a terminal state, and in no other. */
  outcome?: "success" | "failure";
  /** Whether `outcome: success` is explicit. If so, the workflow's `outcomes` are checked. */
  checksOutcomes?: boolean;
  /** Until this has run, it is the state's only move. */
  onEnter?: Transition;
  skills: string[];
  transitions: Transition[];
}

/** What a transition and a capability have in common. */
export interface Action {
  inputSchema?: JsonSchema;
  guards: WorkflowGuard[];
  executor: Executor;
}

export interface Transition extends Action {
  name: string;
  target: string;
  actor: "agent" | "human" | "deterministic";
  skills: string[];
  output: { key: string; value: Value }[];
  branches: { when: WorkflowGuard; target: string }[];
  /** The paths of the values that are shown to whoever decides. */
  presents?: string[][];
  choices?: { field: string; from: string[]; value: string[]; title?: string[] };
}

/** A named action, which a search finds and a transition can use. */
export interface Capability {
  id: string;
  title: string;
  description: string;
  tags: string[];
}

export type WorkflowGuard =
  | { kind: "guidance_acknowledged" | "script_acknowledged"; subject: string }
  | { kind: "evidence"; requires: { kind: string; count: number }[] }
  | ({ kind: "expr" } & Comparison);

export const COMPARATORS = ["==", "!=", "<=", ">=", "<", ">", "starts_with", "contains"] as const;

export interface Comparison {
  text: string;
  left: Operand;
  comparator: (typeof COMPARATORS)[number];
  right: Operand;
}

/** `$.context.items[0]` is the path `["context", "items", "0"]`, and `[*]` is the step `*`. */
export type Operand = { literal: unknown } | { path: string[] };

export const OPERATORS = ["add", "subtract", "multiply", "divide", "concat"] as const;

/** A value that is computed from an instance when a transition is taken. */
export type Value =
  | Operand
  | { template: string }
  | { list: Value[] }
  | { entries: [key: string, value: Value][] }
  /** It is left out of its list or mapping if a path in it leads nowhere. */
  | { optional: Value }
  | { operator: (typeof OPERATORS)[number]; of: Value[] }
  | { pick: Value; by: string[]; eq: Value };

export type Executor = Work & { evidence?: Evidence; reliability?: Reliability };

export type Work =
  | { kind: "noop" | "human" }
  | ({ kind: "cli"; connection?: string; command?: string } & ProgramKeys)
  | ({ kind: "script"; subject: string } & ProgramKeys)
  | { kind: "persona"; to: Operand; message: Operand }
  /** Without a map, the transition's arguments are sent. */
  | { kind: "mcp"; connection: string; tool: string; map?: Value }
  | RestWork
  | ChildWork
  | ParallelWork
  /** Linking replaces it with the capability's own executor. */
  | { kind: "capability"; id: string };

interface ProgramKeys {
  args: Value[];
  treatNonZeroAsFailure: boolean;
  workingDirectory?: Value;
  env?: Record<string, Value>;
}

export interface RestWork {
  kind: "rest";
  connection: string;
  method: string;
  path: string;
  query?: Value;
  headers?: Value;
  body?: Value;
}

export interface ChildWork {
  kind: "workflow";
  definitionId: string;
  /** For a slot: the workflows to try, in order, before `definitionId`. */
  preferred?: string[];
  input: Value;
  /** Present with `use`: by key of the parent's context, the child's key that is written to it. */
  outputs?: Record<string, string>;
  repoRoot?: Value;
}

export interface ParallelWork {
  kind: "parallel";
  branches: Executor[] | { forEach: string[]; where?: Comparison; do: Executor };
  join: "all" | { atLeast: number } | { percent: number };
  maxConcurrency?: number;
  bails: boolean;
  totalTimeoutMs?: number;
}

export interface Evidence {
  kind: string;
  id?: string;
  summary?: string;
}

export const PASSING_FAULTS = [
  "timeout",
  "transient_error",
  "rate_limited",
  "connection_error",
] as const;

/** A transient kind of failure, which a retry may avoid. */
export type PassingFault = (typeof PASSING_FAULTS)[number];

export interface Reliability {
  /** For each attempt. */
  timeoutMs?: number;
  maxAttempts: number;
  backoff: "none" | "fixed" | "exponential";
  initialDelayMs: number;
  maxDelayMs: number;
  retryOn: PassingFault[];
}

export interface Connection {
  name: string;
  kind: string;
  /** Present for `cli`, and for `mcp` over stdio. */
  command?: string;
  /** These come before an executor's own. */
  args: string[];
  env: Record<string, string>;
  workingDirectory?: string;
  /** For `mcp`, the longest silence. */
  timeoutMs?: number;
  /** Present for `rest`, and for `mcp` over HTTP. */
  url?: string;
  headers?: Record<string, string>;
}

/** The address of the built-in schema of a verification's result. */
export const VERIFY_OUT = "praxec://hop#/$defs/verifyOut";

/** A state's transitions, and what runs on entering it. */
export const actionsOf = ({ onEnter, transitions }: WorkflowState): Transition[] =>
  onEnter ? [onEnter, ...transitions] : transitions;

/** Every rule that a workflow names, on a menu or in a guard, each once. */
export function subjectsOf({ skills, states }: Workflow): string[] {
  const transitions = states.flatMap(actionsOf);
  const guards = transitions.flatMap(({ guards, branches }) => [
    ...guards,
    ...branches.map(({ when }) => when),
  ]);
  const offered = [...states, ...transitions].flatMap((scope) => scope.skills);
  const guarded = guards.flatMap((it) => (it.kind === "guidance_acknowledged" ? [it.subject] : []));
  return [...new Set([...skills, ...offered, ...guarded])];
}
