import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { parseBody } from "./parse-body.js";
import type { RequestBody } from "./request.js";
import { closingEvents, contentEvents, errorEvent, type Message } from "./response.js";
import { findViolation } from "./rules.js";
import { type ApiFailure, apiError, type BrokenStream } from "./script.js";

export const API_KEY = "scripted-server-key";

/** What the script has decided on, for a protocol to send. */
export type Reply = ({ type: "message" } | BrokenStream) & {
  message: Message;
  stream: boolean;
  pauseMs?: number | undefined;
};

/** A parsed request in the Messages API's terms, or the rule that it breaks, or the refusal of its key. */
export type Reading = { body: RequestBody } | { problem: string; status?: number } | ApiFailure;

/** One provider's side of the wire. Scripts are written in the Messages API's terms, whichever it is. */
export interface Protocol {
  /** Whether its models are Claude's, for which a request is checked against the earlier ones. */
  isClaude: boolean;
  read(incoming: IncomingMessage, sent: string): Reading;
  tooLong(tokens: number, limit: number): string;
  refuse(outgoing: ServerResponse, failure: ApiFailure): void;
  reply(outgoing: ServerResponse, reply: Reply, sent: string): Promise<void>;
}

export function readMessages(sent: string, beta: boolean): Reading {
  const parsed = parseBody(sent, { beta });
  const problem = "body" in parsed && findViolation(parsed.body);
  return problem ? { problem } : parsed;
}

export function sendJson(
  outgoing: ServerResponse,
  { status, headers }: ApiFailure,
  body: unknown,
  ownHeaders: Record<string, string> = {},
): void {
  outgoing.writeHead(status, { "content-type": "application/json", ...ownHeaders, ...headers });
  outgoing.end(JSON.stringify(body));
}

/** Sends the head, and then the tail of a whole response, the error of a broken one, or nothing more. */
export async function sendParts<Part extends string | Buffer>(
  outgoing: ServerResponse,
  reply: Reply,
  contentType: string,
  parts: { head: Part[]; tail: Part[]; error(error: ApiFailure["error"]): Part },
): Promise<void> {
  const ending =
    reply.type === "message"
      ? parts.tail
      : reply.stream && reply.error && [parts.error(reply.error)];
  const all = [...parts.head, ...(ending || [])].map((part) => Buffer.from(part));
  outgoing.writeHead(200, { "content-type": contentType });
  if (reply.stream && reply.pauseMs) {
    for (const part of all) {
      await sleep(reply.pauseMs, undefined, { ref: false });
      outgoing.write(part);
    }
    outgoing.end();
  } else if (ending) outgoing.end(Buffer.concat(all));
  else outgoing.write(Buffer.concat(all), () => outgoing.destroy());
}

/** A response that is not streamed. A broken one lacks its last character. */
export function sendWhole(outgoing: ServerResponse, reply: Reply, body: object): Promise<void> {
  const head = [JSON.stringify(body).slice(0, -1)];
  return sendParts(outgoing, reply, "application/json", { head, tail: ["}"], error: () => "" });
}

const serverSent = (event: { type: string }) =>
  `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

export const MESSAGES: Protocol = {
  isClaude: true,
  read({ method, url, headers }, sent) {
    if (method !== "POST" || url?.split("?")[0] !== "/v1/messages") {
      return { problem: `${method} ${url}: only POST /v1/messages is served`, status: 404 };
    }
    const key = headers["x-api-key"] ?? headers.authorization?.replace(/^Bearer /, "");
    if (key !== API_KEY) return apiError(401, { message: "invalid API key" });
    if (!headers["anthropic-version"]) return { problem: "anthropic-version: header is required" };
    return readMessages(sent, "anthropic-beta" in headers);
  },
  tooLong: (tokens, limit) => `prompt is too long: ${tokens} tokens > ${limit} maximum`,
  refuse(outgoing, failure) {
    const body = { type: "error", error: failure.error, request_id: "req_scripted" };
    sendJson(outgoing, failure, body, { "request-id": body.request_id });
  },
  reply(outgoing, reply) {
    if (!reply.stream) return sendWhole(outgoing, reply, reply.message);
    return sendParts(outgoing, reply, "text/event-stream", {
      head: contentEvents(reply.message).map(serverSent),
      tail: closingEvents(reply.message).map(serverSent),
      error: (error) => serverSent(errorEvent(error)),
    });
  },
};
