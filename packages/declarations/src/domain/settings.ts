import type { Provider } from "@troupe/core";
import type { Channel } from "./channel.js";
import type { Notify } from "./notify.js";
import type { Budget, ModelName, Profile, Stage } from "./persona.js";
import type { Price } from "./prices.js";
import type { Sandbox } from "./sandbox.js";

/** `nxs.yaml`, with its defaults filled in. It is stored with operations, as a `Profile` is. */
export interface Settings extends RuntimeSettings, BudgetSettings {
  /** The model for each stage, and for each model name that the workspace remaps. */
  models: Record<Stage, string> & Partial<Record<ModelName, string>>;
  providers?: Record<string, Provider>;
  maxSessions: number;
  maxTurns: number;
  maxOutageMs: number;
  /** How an operation's worktree is made. `copy` holds globs from the workspace's root. */
  worktree?: { base?: string; copy?: string[]; setup?: string };
  sandbox?: Sandbox;
  /** Rules that bind every persona, written like `allowed-tools`. */
  deny?: string[];
  /** The names of variables whose values are masked, whatever they look like. */
  secrets?: string[];
  notify?: Notify[];
  import?: Imports;
}

/** Paths as they are written: from the workspace's root, from `/` or from `~/`. */
export type Imports = Partial<Record<"personas" | "skills" | "mcp", string[] | null>>;

const MODEL_IDS: Record<ModelName, string> = {
  haiku: "claude-haiku-5-5",
  sonnet: "claude-sonnet-5-6",
  opus: "claude-opus-5-6",
  fable: "claude-fable-5-2",
};

export const DEFAULT_STAGE: Stage = "junior";

export const DEFAULT_SETTINGS: Settings = {
  models: {
    intern: MODEL_IDS.haiku,
    junior: MODEL_IDS.sonnet,
    senior: MODEL_IDS.opus,
    principal: MODEL_IDS.fable,
  },
  maxSessions: 16,
  maxTurns: 200,
  maxOutageMs: 30 * 60_000,
  defaultBudget: { tokens: 100_000_000 },
};

/** A named model wins over a stage. */
export function modelFor(persona: Pick<Profile, "model" | "stage">, settings: Settings): string {
  return idOf(persona.model ?? persona.stage ?? DEFAULT_STAGE, settings);
}

/** `summary_model` names a stage, a model or a model id. */
export function summaryModelFor({ summary }: Pick<Channel, "summary">, settings: Settings): string {
  return idOf(summary?.model ?? DEFAULT_STAGE, settings);
}

function idOf(named: string, { models }: Settings): string {
  if (Object.hasOwn(models, named)) return models[named as Stage];
  return Object.hasOwn(MODEL_IDS, named) ? MODEL_IDS[named as ModelName] : named;
}

/** The part of the settings that is about spending. A key that is not written is absent. */
export interface BudgetSettings {
  /** For each operation. */
  budget?: Budget;
  /**
   * Absent if `budget` is written, even as `none`. Unlike a declared budget, the default causes no error for a
   * runtime that reports no tokens.
   */
  defaultBudget?: Budget | undefined;
  /** By model id. They win over the list prices. */
  prices?: Record<string, Price>;
}

/** An entry of `runtimes`. It has either `command` or `acp`. */
interface DeclaredRuntime {
  /** Its words may hold `{prompt_file}`, `{message_file}` and `{model}`. */
  command?: string[] | undefined;
  /** An agent that speaks the Agent Client Protocol. Its words may hold `{model}`. */
  acp?: string[] | undefined;
}

/** Whether the persona's command is an agent that can ask for permission and report its usage. */
export function speaksAcp(
  { runtime = "" }: Pick<Profile, "runtime">,
  { runtimes }: RuntimeSettings,
): boolean {
  return runtimes?.[runtime]?.acp !== undefined;
}

/** An entry of `mcp_servers`. `${NAME}` stays as written, so no secret is stored with an operation. */
export type McpServer = { timeoutMs: number } & (
  | { transport: "stdio"; command: string[]; env: Record<string, string> }
  | { transport: "http"; url: string; headers: Record<string, string> }
);

/** The part of the settings that says what personas run on. A key that is not written is absent. */
export interface RuntimeSettings {
  runtime?: string;
  runtimes?: Record<string, DeclaredRuntime>;
  mcpServers?: Record<string, McpServer>;
}
