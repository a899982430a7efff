import type { Effort, Route, Secrets } from "@troupe/core";
import type { GroupRecord, Shell, ShellOptions } from "@troupe/exec";
import type {
  Credentials,
  FailedRequest,
  Media,
  ModelResponse,
  StoredMedia,
  ToolDefinition,
} from "@troupe/models";
import type { Access } from "@troupe/permissions";
import type { Backoffs } from "./backoff.js";
import type { InputEntry, TranscriptEntry } from "./transcript.js";

/** Runs one turn of a session: from what the transcript holds until the persona stops. */
export interface Runtime {
  runTurn(turn: Turn): Promise<TurnOutcome>;
}

/** What the host hands a runtime. The turn's input is already in the transcript. */
export interface Turn {
  model: string;
  /** Absent for a model of Anthropic's own API. */
  route?: Route | undefined;
  effort?: Effort | undefined;
  /** Fixed for the session's life: the layers, then the first obligation. */
  system: { layers: string; obligation?: string };
  /** Offers no tools: the model's text is the turn's result. */
  textOnly?: boolean;
  access: Access;
  /** Offered after the built-in tools, as far as `access` names them. Fixed for the session's life. */
  tools?: readonly ExtraTool[];
  /** The whole environment of the persona's shell. It is slow to make, and many turns start no process. */
  shellEnv(): Record<string, string>;
  /** Opens the persona's shell, in its sandbox. */
  openShell(options: Pick<ShellOptions, "signal" | "gap" | "filter">): ToolShell;
  /** The operation's environment, which names the proxy, the extra certificates and a cloud's profile. */
  env: Record<string, string | undefined>;
  /** The key of the model's provider, and no other. Read before each request. */
  credentials(): Credentials;
  /** A runtime masks these before it cuts a text short, and in all that it tells a model itself. */
  secrets: Secrets;
  /** Aborted when the session must stop at once. */
  signal: AbortSignal;
  transcript: {
    /** The last entry, if it is known to be the only one that waits for a response. */
    news?: InputEntry | undefined;
    /** With all that was appended. It may leave out what came before the newest compaction. */
    read(): TranscriptEntry[];
    /** Queues the entry for the next commit, which it shares with other sessions. */
    append(entry: TranscriptEntry): void;
    /**
     * Resolves when all that was appended is durable. A runtime waits for this before anything that
     * has an effect or a cost. It also waits for it before `read` and `mayRequest` where it can,
     * because they otherwise need a commit of their own.
     */
    saved(): Promise<void>;
  };
  /** The bytes of the images and PDFs that entries refer to. */
  media: {
    /** They are durable no later than the next entry. */
    keep(file: Media): StoredMedia;
    /** In base64. */
    load(hash: string): string | undefined;
  };
  /** Whether the persona has answered the thread it serves, which ends the turn. */
  hasReplied(): boolean;
  /**
   * Appends to the transcript what a person has said since the last call, and returns that text. A runtime that
   * cannot tell its model anything in the middle of a turn never calls this, and the text then starts another turn.
   */
  takeSteering(): Promise<string | undefined>;
  /** Asked before each model request. False ends the turn. */
  mayRequest(): boolean;
  /** Told of each part of a response as it arrives, so that a slow model is not taken for silent. */
  onProgress(): void;
  /** How many threads the session has opened in all. */
  commissions(): number;
  /** How a server that is limiting requests, overloaded or out of reach is waited for. */
  outages: {
    backoffs: Backoffs;
    patienceMs: number;
    /** Told of each wait, and with undefined whenever a response begins. */
    waiting(wait: { cause: { code: string; msg: string }; until: number } | undefined): void;
  };
  /** The message that a compacted conversation begins with: the summary, and what the session owes. */
  restate(summary: string): string;
  /**
   * Asked before each tool call. A result means that a guard holds the call, which must not run. With `waits`, the
   * call needs a person's approval: a runtime that passed the call's `id` then ends the turn, and stores no result
   * for it. For another program's tool, patterns are matched against `amountsTo`, and a person approves `call`.
   */
  hold(
    call: ToolCall,
    about?: { id?: string; amountsTo?: readonly ToolCall[] },
  ): (ToolResult & { waits?: true }) | undefined;
  /** The id of a call that was left waiting for approval. Neither it nor the later calls have been started. */
  heldCall(): string | undefined;
  /**
   * Carries out an approved shell line inside the host, or declines with undefined. Given the call, it
   * stores the result too, and a reply that is the response's last call may end the turn.
   */
  intercept(line: string, call?: StoredCall): Promise<ToolResult | undefined>;
  /** Awaited before a call that may change files: an edit, a shell line, or somebody else's tool. */
  beforeChange?(by: "edit" | "shell" | "tool"): Promise<void>;
  /** Told of each process group before it runs anything, and when nothing of it is left. */
  processes: GroupRecord;
  monitor?: TurnMonitor;
}

/** Each tool call and model request that Troupe makes itself goes through the host, which monitors it. */
export interface TurnMonitor {
  call(call: ToolCall, run: () => Promise<ToolResult>): Promise<ToolResult>;
  /** `isSpeech` is false for a summary, which is no part of the conversation. */
  request(send: SendRequest, isSpeech: boolean): ReturnType<SendRequest>;
}

export type SendRequest = (
  onText: (text: string) => void,
) => Promise<ModelResponse | FailedRequest>;

export type ToolShell = Pick<Shell, "run" | "close">;

/** A tool beyond the built-in ones. What `call` throws becomes an error result. */
export interface ExtraTool extends ToolDefinition {
  call(input: unknown, signal: AbortSignal, id?: string): Promise<ToolResult>;
}

export interface ToolCall {
  /** As the transcript has it. */
  id?: string;
  name: string;
  input: unknown;
  /** Given by a runtime that lets the host store the result of a line which it carries out itself. */
  stored?: StoredCall;
}

/** A call of the transcript's newest response. */
export interface StoredCall {
  id: string;
  isLast: boolean;
}

export interface ToolResult {
  text: string;
  isError: boolean;
  /** It is in the transcript already. */
  isStored?: true;
  media?: Media[];
  /** Why somebody else's tool gave no result. It is logged, and not stored. */
  fault?: { error: unknown };
}

/** When a turn's promise settles, none of its processes is left. */
export type TurnOutcome =
  /** The persona replied or fell silent, `mayRequest` said no, or the signal was aborted. */
  | { kind: "ended" }
  /** This conversation cannot go on, however often it is tried. `reason` is one sentence. */
  | { kind: "stuck"; reason: string }
  /** The model could not be asked. `msg` names the cause and the remedy. */
  | { kind: "interrupted"; code: string; msg: string };

/** The system prompt as one text. */
export function wholePrompt({ layers, obligation }: Turn["system"]): string {
  // Unlike `join`, this copies no text until somebody reads it.
  return layers && obligation ? `${layers}\n\n${obligation}` : layers || obligation || "";
}
