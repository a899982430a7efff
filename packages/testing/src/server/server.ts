import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { errorMessage } from "@troupe/core";
import { buildMessage, type Message } from "./message.js";
import { parseBody } from "./parse-body.js";
import { PromptCache } from "./prompt-cache.js";
import { describeRequest, type ScriptedRequest } from "./request.js";
import { findViolation } from "./rules.js";
import { type ApiFailure, apiError, type Script, toAnswer } from "./script.js";
import { closingEvents, contentEvents } from "./stream.js";

const API_KEY = "scripted-server-key";

export interface ScriptedServer {
  readonly url: string;
  /** The variables that point the SDK at this server. */
  readonly env: { ANTHROPIC_BASE_URL: string; ANTHROPIC_API_KEY: string };
  /** The requests that reached the script, in order of arrival. */
  readonly requests: ScriptedRequest[];
  /** Requests that the real API would refuse, or that the script did not answer. Expect none. */
  readonly problems: string[];
  /** Stops listening and drops every connection, held requests included. */
  close(): Promise<void>;
}

type Outcome =
  ApiFailure | { type: "message" | "broken_stream"; message: Message; stream: boolean };

/** Serves the Messages API on loopback, with answers taken from a script. */
export async function startScriptedServer(script: Script): Promise<ScriptedServer> {
  const requests: ScriptedRequest[] = [];
  const problems: string[] = [];
  const cache = new PromptCache();

  function refuse(message: string, status = 400): ApiFailure {
    problems.push(message);
    return apiError(status, { message });
  }

  async function decide({ method, url, headers }: IncomingMessage, sent: string): Promise<Outcome> {
    if (method !== "POST" || url?.split("?")[0] !== "/v1/messages") {
      return refuse(`${method} ${url}: only POST /v1/messages is served`, 404);
    }
    const key = headers["x-api-key"] ?? headers.authorization?.replace(/^Bearer /, "");
    if (key !== API_KEY) return apiError(401, { message: "invalid API key" });
    const parsed = parseBody(sent);
    if ("problem" in parsed) return refuse(parsed.problem);
    const violation = findViolation(parsed.body);
    if (violation) return refuse(violation);

    const request = describeRequest(parsed.body, headers);
    const serial = requests.push(request);
    const response = typeof script === "function" ? await script(request) : script[serial - 1];
    if (!response) {
      const ending = JSON.stringify(request.lastText.slice(0, 200));
      return refuse(
        `The script has no answer for request ${serial} (step ${request.step}): ${ending}`,
      );
    }
    const answer = toAnswer(response);
    if (answer.type === "api_error") return answer;
    const message = buildMessage(answer, request, serial, cache.charge(request.body));
    return { type: answer.type, message, stream: request.body.stream === true };
  }

  const server = createServer((incoming, outgoing) => {
    text(incoming)
      .then((sent) =>
        decide(incoming, sent).catch((error) => refuse(`The script threw: ${errorMessage(error)}`)),
      )
      .then((outcome) => respond(outgoing, outcome))
      // A client that is killed while it sends is no fault of the conversation.
      .catch((error) => {
        if (incoming.complete)
          problems.push(`The response could not be sent: ${errorMessage(error)}`);
        outgoing.destroy();
      });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: API_KEY },
    requests,
    problems,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function respond(outgoing: ServerResponse, outcome: Outcome): void {
  if (outcome.type === "api_error") {
    outgoing.writeHead(outcome.status, { "content-type": "application/json", ...outcome.headers });
    outgoing.end(
      JSON.stringify({ type: "error", error: outcome.error, request_id: "req_scripted" }),
    );
    return;
  }
  const { message, stream } = outcome;
  const json = JSON.stringify(message);
  const [head, tail] = stream
    ? [contentEvents(message), closingEvents(message)]
    : [json.slice(0, -1), "}"];
  outgoing.writeHead(200, { "content-type": stream ? "text/event-stream" : "application/json" });
  if (outcome.type === "broken_stream") outgoing.write(head, () => outgoing.destroy());
  else outgoing.end(head + tail);
}
