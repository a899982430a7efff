import { sha256, type Usage } from "@troupe/core";
import type { ScriptedRequest } from "./request.js";

export type ScriptedBlock =
  | { type: "text"; text: string }
  | { type: "thinking"; thinking: string; signature: string }
  /** `json` is streamed instead of the input's JSON, to simulate a call that is cut off. */
  | { type: "tool_use"; name: string; input: unknown; id?: string; json?: string };

export interface ScriptedMessage {
  content: ScriptedBlock | readonly ScriptedBlock[];
  /** By default `tool_use` if the content calls a tool, and `end_turn` if not. */
  stop_reason?: string;
  /** Why the model declined, with the `stop_reason` `refusal`. */
  stop_details?: { category: string | null; explanation: string | null };
  /** Replaces the simulated counts that it names. */
  usage?: Partial<Usage>;
  /** The pause before each event of the stream, for a slow model. */
  pauseMs?: number;
}

export interface ApiFailure {
  type: "api_error";
  status: number;
  error: { type: string; message: string };
  headers: Record<string, string>;
}

export interface BrokenStream {
  type: "broken_stream";
  error?: ApiFailure["error"] | undefined;
  content: ScriptedBlock | readonly ScriptedBlock[];
}

export type ScriptedResponse =
  ScriptedBlock | readonly ScriptedBlock[] | ScriptedMessage | ApiFailure | BrokenStream;

/** Responses used in order, or a function of the request. A pending promise holds the request. */
export type Script =
  | readonly ScriptedResponse[]
  | ((
      request: ScriptedRequest,
    ) => ScriptedResponse | undefined | Promise<ScriptedResponse | undefined>);

export function say(text: string): ScriptedBlock {
  return { type: "text", text };
}

export function callTool(name: string, input: unknown): ScriptedBlock {
  return { type: "tool_use", name, input };
}

export function think(text: string): ScriptedBlock {
  return { type: "thinking", thinking: text, signature: signatureOf(text) };
}

/** The signature depends on the text alone, so one server accepts a conversation begun on another. */
export function signatureOf(thinking: string): string {
  return Buffer.from(sha256(thinking)).toString("base64");
}

const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  504: "timeout_error",
  529: "overloaded_error",
};

/** An HTTP error. A client retries some statuses, and each retry asks the script again. */
export function apiError(
  status: number,
  options: { message?: string; type?: string; headers?: Record<string, string> } = {},
): ApiFailure {
  const type =
    options.type ?? ERROR_TYPES[status] ?? (status >= 500 ? "api_error" : "invalid_request_error");
  const message = options.message ?? `Scripted ${type}`;
  return { type: "api_error", status, error: { type, message }, headers: options.headers ?? {} };
}

/** Streams the blocks, and then sends the failure as an event. Without a failure, it drops the connection. */
export function brokenStream(
  blocks: ScriptedBlock | readonly ScriptedBlock[] = [],
  failure?: ApiFailure,
): BrokenStream {
  return { type: "broken_stream", content: blocks, error: failure?.error };
}

export type Answer = ApiFailure | BrokenStream | (ScriptedMessage & { type: "message" });

/** Expands the short forms of a response. */
export function toAnswer(response: ScriptedResponse): Answer {
  if ("length" in response) return { type: "message", content: response };
  if (!("type" in response)) return { ...response, type: "message" };
  if (response.type === "api_error" || response.type === "broken_stream") return response;
  return { type: "message", content: response };
}
