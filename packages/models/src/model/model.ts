import type { Clock, Effort, Usage } from "@troupe/core";
import type { Block, ModelMessage, Stop } from "./messages.js";

/** A provider's models, as one account reaches them. */
export interface Model {
  /** Equal for requests that share a rate limit. It is stored, so it does not hold the key. */
  account: string;
  /** How many tokens the model with this name reads at most. */
  contextWindow(name: string): number;
  /** Sends one request, and never retries. Only a response that came whole is returned as one. */
  respond: Respond;
}

export type Respond = (
  request: ModelRequest,
  options: RequestOptions,
) => Promise<ModelResponse | FailedRequest>;

export interface ModelRequest {
  model: string;
  effort?: Effort | undefined;
  /** The first part is the one that other sessions share. */
  system: string[];
  tools?: ToolDefinition[];
  messages: ModelMessage[];
  /** Whether later requests will begin with this one, so that caching it pays. */
  continues: boolean;
  /** What is sent where the provider wants text and there is none. */
  placeholder: string;
}

export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: { type: "object"; [keyword: string]: unknown };
}

export interface RequestOptions {
  signal: AbortSignal;
  /** Used to turn the pause that the server asks for into an instant. */
  clock: Pick<Clock, "now">;
  /** Called when the server has accepted the request, and the response begins. */
  onStart(): void;
  /** Called for each part of the response, but not for keep-alive messages. */
  onProgress(): void;
  /** Called with each piece of what the model says. Thinking and tool calls are no part of that. */
  onText?(text: string): void;
}

export interface ModelResponse {
  kind: "response";
  /** As the server names it, which may be a dated version of the one asked for. */
  model: string;
  blocks: Block[];
  stop: Stop;
  usage: Usage;
  /** The server left counts out, and `usage` has estimates in their place. */
  estimated?: true;
  /** Why the model declined, if the provider says. */
  refusal?: string;
}

export interface FailedRequest {
  kind: "failed";
  failure: Failure;
  /** The counts that the server had sent before the response broke off. */
  billed: { model: string; usage: Usage } | undefined;
}

export type Failure =
  /** The provider will never take this conversation as it stands, but may take a summary of it. */
  | { kind: "unsendable" }
  /** A person has to put something right. */
  | ({ kind: "lasting" } & Problem)
  | ({ kind: "outage" } & Outage);

/** `cause` and `remedy` are sentences without their full stops. Neither holds a credential. */
export interface Problem {
  code: string;
  cause: string;
  remedy: string;
}

/** A temporary failure: a later request may succeed. */
export interface Outage extends Problem {
  /** The instant before which the server wants no request. */
  retryAt?: number | undefined;
}
