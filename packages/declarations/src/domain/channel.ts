import type { Budget, Declaration, Stage } from "./persona.js";
import type { RuleBindings } from "./rule.js";
import type { Sandbox } from "./sandbox.js";

/** A channel with its defaults filled in. Operations store it as JSON, as they do a `Profile`. */
export interface Channel extends RuleBindings {
  name: string;
  description?: string;
  /** Personas and channels, each once, in the order declared. The steps' targets are among them. */
  members: string[];
  kind: "group" | "public";
  flow: "parallel" | "sequential";
  /** The members whose answers complete a parallel round. */
  expects: "all" | string[];
  /** Present for `on_complete: summarize`. `model` is a stage, a model's name or a model id. */
  summary?: { prompt: string; model?: string };
  visibility: "requester_only" | "all_members";
  timeout?: { kind: "silence"; ms: number } | { kind: "instant"; at: number };
  /** What an ordered round does when a step is unanswered. Absent, it stops. */
  onTimeout?: OnTimeout;
  /** As declared. At run time, a channel can also inherit this setting from a member. */
  workingTree: "shared" | "exclusive" | "worktree";
  preconditions: Precondition[];
  /** Empty unless the channel declares steps. */
  steps: Step[];
  reworkNotice?: string;
  /** For each of its rounds. */
  budget?: Budget;
  declaration: Pick<Declaration, "file" | "origin" | "hash">;
}

type OnTimeout = "stop" | "continue";

export interface Precondition {
  name: string;
  run: string;
  expect?: string;
}

/** What a step does in the place of asking a model. */
export type Job =
  | { kind: "run"; command: string; timeoutMs: number; sandbox?: Sandbox }
  | { kind: "land"; how: "merge" | "pr" };

export interface Step extends RuleBindings {
  id: string;
  /** A step has exactly one of these two. */
  target?: string;
  job?: Job;
  next?: string;
  /** `on_needs_rework` and `max_passes`. */
  rework?: { step: string; maxPasses: number };
  resume?: boolean;
  task?: string;
  stage?: Stage;
  /** It wins over the channel's. */
  onTimeout?: OnTimeout;
  /** Step ids, `request` and `diff`. */
  input?: string[];
}

/** A channel's members at any depth, nested channels included. */
export function allMembersOf(channel: Channel, channels: readonly Channel[]): Set<string> {
  const cast = new Set(channel.members);
  for (const member of cast) {
    for (const inner of channels.find(({ name }) => name === member)?.members ?? [])
      cast.add(inner);
  }
  return cast;
}

/** The channels that a reader may address: all but its own. A person's `reader` is undefined. */
export function channelsFor(reader: string | undefined, channels: readonly Channel[]): Channel[] {
  return channels.filter(
    (channel) => reader === undefined || !allMembersOf(channel, channels).has(reader),
  );
}
