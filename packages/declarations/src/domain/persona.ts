import { type Effort, isAppName } from "@troupe/core";
import type { RuleBindings } from "./rule.js";
import type { Sandbox } from "./sandbox.js";

export type Stage = "intern" | "junior" | "senior" | "principal";
export type ModelName = "haiku" | "sonnet" | "opus" | "fable";
export type PermissionMode = "default" | "acceptEdits" | "plan" | "dontAsk" | "bypassPermissions";

export type Origin = "workspace" | "user";

/** Who may open a thread with a persona directly. `general`, `none` and the mapping all become this. */
export interface Addressable {
  humans: boolean;
  personas: "all" | string[];
  /** Callers from other workspaces, as `owner/repo/handle`, or with a `*` for the workspace. */
  external: string[];
}

/** Where a declaration came from. Paths are absolute. */
export interface Declaration {
  file: string;
  folder: string;
  /** `agent` is a Claude Code agent that `nxs.yaml` imports. */
  form: "skill" | "yaml" | "agent";
  origin: Origin;
  /** The hash of the file's text, the same whatever its line ends and byte-order mark. */
  hash: string;
  license?: unknown;
  compatibility?: unknown;
  metadata?: unknown;
}

/**
 * A persona with its defaults filled in, without its instructions. Operations store it as JSON, so
 * a field added later must be optional.
 */
export interface Profile extends RuleBindings {
  handle: string;
  description?: string;
  title?: string;
  expectedOutput?: string;
  /** The entries of `allowed-tools`. Absent means every built-in tool; empty means none. */
  tools?: string[];
  /** Its own deny rules, and then the workspace's. Absent means none. */
  deny?: string[];
  permissions: PermissionMode;
  stage?: Stage;
  /** A `ModelName`, a provider's model, or the id that an imported agent names. */
  model?: string;
  effort?: Effort;
  /** The sections of the prime block. `prime: false` turns all three off. */
  prime: { flow: boolean; memory: boolean; chat: boolean };
  claudeMd: "inherit" | "ignore" | "override";
  basePrompt: "claude_code" | "none";
  addressable: Addressable;
  requires: string[];
  workingTree: "shared" | "exclusive" | "worktree";
  machine?: string;
  /** Its own, or else the workspace's. Absent means the built-in one. */
  runtime?: string;
  /** For each of its sessions. */
  budget?: Budget;
  /** It replaces the workspace's. */
  sandbox?: Sandbox;
  /** The skills that it may call up. In a team that has been loaded, it is a list of exact names. */
  uses?: "all" | string[];
  /** The skills whose instructions are in its prompt. */
  preloads?: string[];
  /** The most model requests in a session. It applies only if it is below the workspace's limit. */
  maxTurns?: number;
  declaration: Declaration;
}

export interface Persona extends Profile {
  body: string;
}

/** Whether a persona, or a person when `caller` is undefined, may open a thread with the target. */
export function admits(target: Pick<Profile, "addressable">, caller: string | undefined): boolean {
  const { humans, personas } = target.addressable;
  if (caller === undefined) return humans;
  return personas === "all" || personas.includes(caller);
}

/** What may be spent before work is interrupted. At least one of the two is present. */
export interface Budget {
  tokens?: number | undefined;
  usd?: number | undefined;
}

const DEFAULT_RUNTIME = "anthropic";
export const NAMED_RUNTIMES = [DEFAULT_RUNTIME, "claude-code"] as const;

export type RuntimeKind = (typeof NAMED_RUNTIMES)[number] | "command" | "app";

export function runtimeKind({ runtime = DEFAULT_RUNTIME }: Pick<Profile, "runtime">): RuntimeKind {
  if (isAppName(runtime)) return "app";
  return NAMED_RUNTIMES.find((name) => name === runtime) ?? "command";
}

/** Whether the persona's runtime reports token usage. A budget cannot be enforced without it. */
export function reportsTokens(persona: Pick<Profile, "runtime">): boolean {
  return !["command", "app"].includes(runtimeKind(persona));
}
