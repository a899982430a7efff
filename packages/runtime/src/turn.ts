import type { Access } from "@troupe/permissions";
import type { Gates } from "./outage/gates.js";
import type { ProcessGroup } from "./process-group.js";
import type { TranscriptEntry } from "./transcript.js";

/** Runs one turn of a session: from what the transcript holds until the persona stops. */
export interface Runtime {
  runTurn(turn: Turn): Promise<TurnOutcome>;
}

/** What the engine hands a runtime. The turn's input is already in the transcript. */
export interface Turn {
  model: string;
  /** Fixed for the session's life: the layers, then the first obligation. */
  system: { layers: string; obligation?: string };
  /** Offers no tools: the model's text is the turn's result. */
  textOnly?: boolean;
  access: Access;
  /** Offered after the built-in tools, as far as `access` names them. Fixed for the session's life. */
  tools?: readonly ExtraTool[];
  /** The whole environment of the persona's shell. */
  shellEnv: Record<string, string>;
  /** The `ANTHROPIC_*` variables to reach the model with. Read before each request. */
  credentials(): Record<string, string>;
  /** Aborted when the session must stop at once. */
  signal: AbortSignal;
  transcript: {
    /** It may leave out what came before the newest compaction. */
    read(): TranscriptEntry[];
    /** Durable when it returns. */
    append(entry: TranscriptEntry): void;
  };
  /** Whether the persona has answered the thread it serves, which ends the turn. */
  hasReplied(): boolean;
  /** Asked before each model request. False ends the turn. */
  mayRequest(): boolean;
  /** How a server that is limiting requests, overloaded or out of reach is waited for. */
  outages: {
    gates: Gates;
    patienceMs: number;
    /** Told of each wait, and with undefined whenever a response begins. */
    waiting(wait: { cause: { code: string; msg: string }; until: number } | undefined): void;
  };
  /** The message that a compacted conversation begins with: the summary, and what the session owes. */
  restate(summary: string): string;
  /** Asked before each tool call. A result means that a guard holds the call, which must not run. */
  hold(call: ToolCall): ToolResult | undefined;
  /** Carries out an approved shell line inside the engine, or declines with undefined. */
  intercept(line: string): Promise<ToolResult | undefined>;
  /** Told of each process group before it runs anything, and when nothing of it is left. */
  processes: { started(group: ProcessGroup): void; ended(group: ProcessGroup): void };
}

/** A tool beyond the built-in ones. What `call` throws becomes an error result. */
export interface ExtraTool {
  name: string;
  description: string;
  inputSchema: { type: "object"; [keyword: string]: unknown };
  call(input: unknown, signal: AbortSignal): Promise<ToolResult>;
}

export interface ToolCall {
  name: string;
  input: unknown;
}

export interface ToolResult {
  text: string;
  isError: boolean;
}

/** When a turn's promise settles, none of its processes is left. */
export type TurnOutcome =
  /** The persona replied or fell silent, `mayRequest` said no, or the signal was aborted. */
  | { kind: "ended" }
  /** This conversation cannot go on, however often it is tried. `reason` is one sentence. */
  | { kind: "stuck"; reason: string }
  /** The model could not be asked. `msg` names the cause and the remedy. */
  | { kind: "interrupted"; code: string; msg: string };
