import { errorMessage, type Route } from "@troupe/core";
import OpenAI, { APIError } from "openai";
import { type Access, QUIET, sharedClients, withOnlyHeaders } from "../model/access.js";
import { detailOf, endpointOf, failureOf, type Refusal, rootCause } from "../model/failure.js";
import type { Failure, ModelRequest, Respond } from "../model/model.js";
import { fetchFor, networkVariables } from "../network/fetch.js";
import { requestBody } from "./request.js";
import { ResponseBuilder } from "./response.js";

/** Each server words a full context differently, and llama.cpp has reported it with a 500. */
const TOO_LONG =
  /context_length_exceeded|(maximum|available|exceeds?( the)?) context (length|size|window)|context (length|size) (of only|has been exceeded)|(prompt|input).{0,40} too long/i;

/** Not within a word or a model's id, as in `provisioned` or `llava-vision`. */
const BLIND = /(?<![\w/-])(images?|image_url|multimodal|vision)(?![\w-])/i;

const shared = sharedClients<OpenAI>();

/** A server of the Chat Completions protocol. */
export function openaiModel(route: Route, access: Access): Respond {
  const endpoint = endpointOf(route, access.credentials);
  const client = clientFor(route, access);

  function explain(error: unknown, request: ModelRequest, now: number): Failure {
    const refusal = refusalOf(error);
    const { status = 0, said } = refusal;
    if (status === 413 || (status !== 429 && TOO_LONG.test(said))) return { kind: "unsendable" };
    // Servers have no common way to say that a model takes no images, and some say it with a 404 or a 500.
    const saysBlind = [404, 500, 501].includes(status) && BLIND.test(said);
    const mayBeMedia = [400, 415, 422].includes(status) || saysBlind;
    if (mayBeMedia && !refusal.unpaid && hasMedia(request)) {
      const cause = `${endpoint.server} rejected a request with an image or a PDF ${detailOf(refusal, endpoint)}`;
      return { kind: "lasting", code: "model_request_rejected", cause, remedy: "Leave it out" };
    }
    return failureOf(error, refusal, { endpoint, model: request.model, now });
  }

  return async (request, { signal, clock, onStart, onProgress, onText }) => {
    const builder = new ResponseBuilder(request);
    let started = false;
    // The SDK never removes its listener from a signal, and the turn's signal outlives many requests.
    const stop = new AbortController();
    const abort = () => stop.abort();
    signal.addEventListener("abort", abort);
    try {
      signal.throwIfAborted();
      const body = requestBody(request);
      for await (const chunk of await client.chat.completions.create(body, {
        signal: stop.signal,
      })) {
        if (!started) onStart();
        started = true;
        builder.add(chunk);
        const text = chunk.choices?.[0]?.delta?.content;
        if (typeof text === "string") onText?.(text);
        onProgress();
      }
      if (!builder.isWhole) throw new Error("the response ended early");
      return builder.build();
    } catch (error) {
      const { model, usage } = started ? builder.build() : {};
      const billed = model && usage ? { model, usage } : undefined;
      return { kind: "failed", failure: explain(error, request, clock.now()), billed };
    } finally {
      signal.removeEventListener("abort", abort);
    }
  };
}

/** Every option that the SDK would read from the process's environment is given. */
function clientFor({ provider: { baseUrl, keyEnv } }: Route, { credentials, env }: Access): OpenAI {
  const key = keyEnv && credentials[keyEnv];
  return shared([baseUrl, key, networkVariables(env)], () => {
    const client = new OpenAI({
      ...QUIET,
      baseURL: baseUrl,
      // The SDK insists on a key, also where its header is left out.
      apiKey: key || "none",
      adminAPIKey: null,
      organization: null,
      project: null,
      webhookSecret: null,
      fetch: fetchFor(env),
    });
    return withOnlyHeaders(client, key ? {} : { authorization: null });
  });
}

/** An error in the middle of a stream has no status, but most servers put one in its `code`. */
function refusalOf(error: unknown): Refusal {
  if (!(error instanceof APIError) || !(error.status || error.error)) {
    const said = errorMessage(rootCause(error));
    return { status: undefined, said, headers: undefined, unpaid: false };
  }
  const { code, type, headers } = error;
  const inStream = Number(code) >= 400 && Number(code) < 600 ? Number(code) : 500;
  const said = error.message.replace(/^\d{3} /, "");
  return {
    status: error.status ?? inStream,
    said: code === "context_length_exceeded" ? `${code}: ${said}` : said,
    headers,
    unpaid: [code, type].includes("insufficient_quota"),
  };
}

const hasMedia = ({ messages }: ModelRequest) =>
  messages.some((it) => it.role === "user" && it.blocks.some(({ media }) => media?.length));
