import type { Diagnostic } from "@troupe/core";
import type { SharingApi } from "../sharing/api.js";

/** What is declared. */
export interface TeamApi extends SharingApi {
  /** Whom the caller may address. An error in a declaration is thrown, unless `partial` is set. */
  list(options?: { partial?: boolean }): Promise<Listing>;
  /** The channels as an operation runs on them, whatever the files say now. Empty if another machine runs it. */
  channels(request: { thread: string }): Promise<{ channels: ChannelEntry[] }>;
  /** Every problem in the declarations and settings. For a person only. */
  check(): Promise<Check>;
  /** @internal Rewrites declarations of the older YAML form. For a person only. */
  migratePersonas(options?: MigrationOptions): Promise<PersonaMigration>;
  /** The prime block of a persona, or of the caller. */
  prime(options?: { persona?: string }): Promise<Prime>;
  /** The system prompt that a new session of this persona would get. */
  prompt(handle: string): Promise<Prompt>;
}

export interface Listing {
  personas: PersonaEntry[];
  /** A session is not offered the channels that it is a member of. */
  channels: ChannelEntry[];
  declarations: {
    path: string;
    user_path: string | null;
    from_user: string[];
    shadowed: string[];
    /** The channels that are left out because a member is missing. `check` says which. */
    unusable: string[];
  };
  /** With `partial`: what is wrong with the declarations. Empty for a session. */
  diagnostics?: Diagnostic[];
}

export interface PersonaEntry {
  handle: string;
  job_title: string | null;
  job_description: string | null;
  /** Whether the caller may address it directly. */
  direct: boolean;
  origin: "workspace" | "user";
  requires: string[];
  declaration: {
    file: string;
    form: "skill" | "yaml" | "agent";
    folder: string;
    license: unknown;
    compatibility: unknown;
    metadata: unknown;
  };
}

export interface ChannelEntry {
  name: string;
  members: string[];
  /** The members that are channels themselves. */
  nested: string[];
  description: string | null;
  origin: "workspace" | "user";
  /** How its members take turns. */
  flow: "parallel" | "sequential" | "steps";
  /** Empty unless the flow is `steps`. A round starts at the first. */
  steps: StepEntry[];
}

export interface StepEntry {
  id: string;
  /** Who or what takes the step. */
  kind: "persona" | "channel" | "run" | "land";
  /** Exactly one of `target`, `run` and `land` is not null. */
  target: string | null;
  /** A shell command. */
  run: string | null;
  land: "merge" | "pr" | null;
  next: string | null;
  /** Where a verdict sends the work back to. This and `max_passes` are null together. */
  on_needs_rework: string | null;
  max_passes: number | null;
}

export interface Check {
  diagnostics: Diagnostic[];
  /** How many loaded. */
  personas: number;
  channels: number;
  rules: number;
  workflows: number;
}

/** @internal */
export interface MigrationOptions {
  /** Plan, and write nothing. */
  dryRun?: boolean;
  /** The user-level folder instead of the workspace's. */
  user?: boolean;
}

/** @internal */
export interface PersonaMigration {
  path: string;
  dry_run: boolean;
  /** Each old file, what replaces it, and the keys that had no effect and were dropped. */
  files: { from: string; to: string[]; left_out: string[] }[];
  diagnostics: Diagnostic[];
}

export interface Prime {
  text: string;
  /** Filled only for a person who asked for no persona: a session never sees its author's mistakes. */
  diagnostics: Diagnostic[];
}

export interface Prompt {
  handle: string;
  model: string;
  tools: string[];
  declarationHash: string;
  layers: { name: string; text: string; bytes: number }[];
  /** The layers joined. The obligation, the last of them, names a placeholder thread. */
  text: string;
}
