import type { Once } from "../calls/once.js";
import type { RuleView } from "../rules/api.js";

/**
 * A call that finds an executor due runs it before it resolves, and takes in a persona's answer or a
 * child's end that has come meanwhile. A transition that is refused, or whose executor fails, is not a
 * failed call: the result has `error`, beside the moves that remain.
 */
export interface WorkflowsApi {
  start(request: StartRequest): Promise<InstanceView>;
  submit(request: SubmitRequest): Promise<InstanceView>;
  get(request: InstanceRequest): Promise<InstanceView>;
  /** The instances, newest first, up to `limit` (default: 50). */
  list(options?: { limit?: number }): Promise<{ instances: InstanceSummary[] }>;
  /**
   * The instances that offer a human transition or have halted, oldest first, however old they are. It runs
   * no executor. For a person only.
   */
  waiting(): Promise<{ instances: (InstanceView & Pick<InstanceSummary, "updated_at">)[] }>;
  /** The instance's frozen copy of a rule. This is the reading that a guard asks for. */
  read(request: ReadRuleRequest): Promise<RuleView>;
  /** A workflow as it is declared now, as a Mermaid state diagram. */
  diagram(definitionId: string): Promise<{ mermaid: string }>;
  /** The events of an instance, of the operation that a thread is in, or of `gateway`, its reloads. */
  audit(id: string): Promise<Audit>;
}

export interface WorkflowCallOptions {
  /** The caller is a model or acts for one, and so may not submit a human transition. */
  asAgent?: boolean;
  /** Ends a command that an executor is running, which then counts as interrupted. */
  signal?: AbortSignal;
}

export interface StartRequest extends WorkflowCallOptions {
  definitionId: string;
  input?: Record<string, unknown>;
  /** A key of the caller's choice. Starting again with it gives the same instance. */
  runId?: string;
}

export interface SubmitRequest extends WorkflowCallOptions, Once {
  workflowId: string;
  transition: string;
  /** Default: the version that the instance has when the call is made. */
  expectedVersion?: number;
  arguments?: Record<string, unknown>;
  /** The value of one of the transition's choices, as a person would type it. It sets their `field`. */
  choice?: string;
}

export interface InstanceRequest extends WorkflowCallOptions {
  workflowId: string;
  /** Adds `explanation`: why this transition may or may not fire. */
  transition?: string;
}

export interface ReadRuleRequest extends Pick<WorkflowCallOptions, "asAgent"> {
  workflowId: string;
  subject: string;
}

export interface InstanceView {
  workflow: { id: string; definitionId: string; state: string; version: number };
  result: {
    /** `waiting`: for an executor, a child or a person. */
    status: "running" | "waiting" | "succeeded" | "failed";
    /** Why it has failed, unless that is by reaching a state whose outcome is failure. */
    reason?: "guard_unmet" | "output_mismatch" | "timed_out" | "cancelled";
    /** The same, for a reader. */
    message?: string;
    /** `thread` is where a persona was asked. */
    executing?: { transition: string; thread: string | null };
    /** Why it stopped moving by itself. The next transition clears this. */
    halted?: WorkflowRefusal;
  };
  context: Record<string, unknown>;
  guidance: { goal: string | null; instructions: string | null; refs: RuleRef[] };
  links: WorkflowLink[];
  /** The instance that started it. */
  parent?: Pick<InstanceView, "workflow" | "result">;
  /** Up to 50 of the instances that it waits for, each followed by those that it waits for in turn. */
  children?: ChildView[];
  explanation?: { transition: string; allowed: boolean; reasons: WorkflowRefusal[] };
  error?: WorkflowRefusal;
}

export interface ChildView
  extends Pick<InstanceView, "workflow" | "result" | "guidance" | "links"> {
  parentId: string;
}

export interface WorkflowLink {
  /** The transition's name. */
  rel: string;
  method: "praxec.command";
  actor: "agent" | "human" | "deterministic";
  args: { workflowId: string; expectedVersion: number; transition: string };
  inputSchema: Record<string, unknown> | boolean;
  guidance: { refs: RuleRef[] };
  /** By path, the values that whoever decides should see. */
  presents?: Record<string, unknown>;
  /** The argument `field` has to be the value of one of the options. */
  choices?: { field: string; options: { value: unknown; title: string }[] };
}

export interface RuleRef {
  verb: string;
  subject: string;
  hash: string;
}

export interface WorkflowRefusal {
  code: string;
  message: string;
}

export interface InstanceSummary extends Pick<InstanceView, "workflow" | "result"> {
  run_id: string | null;
  parent_id: string | null;
  updated_at: string;
}

export interface Audit {
  /** For an operation, the id of its root thread. */
  id: string;
  kind: "workflow" | "operation" | "gateway";
  events: AuditEvent[];
}

/** The other keys depend on the type. A `rule-read` has `subject`, `hash` and the frozen `body`. */
export interface AuditEvent {
  type: string;
  at: string;
  author: string;
  [detail: string]: unknown;
}
