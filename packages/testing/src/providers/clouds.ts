// The Messages API as Amazon Bedrock and Google's Vertex AI serve it.
import { createHash, createHmac } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { crc32 } from "node:zlib";
import {
  API_KEY,
  MESSAGES,
  type Protocol,
  type Reading,
  readMessages,
  sendJson,
  sendParts,
  sendWhole,
} from "../server/protocol.js";
import { closingEvents, contentEvents } from "../server/response.js";
import { apiError } from "../server/script.js";

export const AWS = { region: "eu-west-1", id: "AKIASCRIPTED", secret: "scripted-aws-secret" };
export const GOOGLE = { project: "scripted-project", region: "europe-west1" };

/** What the SDKs send today, in the place of each cloud's own version. */
const API_VERSION = "2026-10-21";

/** A cloud has the model in its path, and the API's version in the body. */
function readCloud(
  sent: string,
  version: string,
  inPath: { model: string; stream?: boolean },
): Reading {
  const { anthropic_version, anthropic_beta, ...body } = JSON.parse(sent);
  if (![version, API_VERSION].includes(anthropic_version))
    return { problem: `anthropic_version: must be ${version} or ${API_VERSION}` };
  const twice = Object.keys(inPath).find((key) => key in body);
  if (twice) return { problem: `${twice}: Extra inputs are not permitted` };
  return readMessages(JSON.stringify({ ...body, ...inPath }), anthropic_beta !== undefined);
}

const VERTEX_PATH = new RegExp(
  `^/v1/projects/${GOOGLE.project}/locations/${GOOGLE.region}/publishers/anthropic/models/([^/:]+):(streamR|r)awPredict$`,
);
const GOOGLE_STATUSES: Record<number, string> = {
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
};

export const VERTEX: Protocol = {
  ...MESSAGES,
  read({ method, url = "", headers }, sent) {
    const [, model] = VERTEX_PATH.exec(url) ?? [];
    if (method !== "POST" || !model)
      return { problem: `${method} ${url}: not served`, status: 404 };
    if (headers["x-api-key"]) return { problem: "x-api-key: Google was sent Anthropic's key" };
    if (headers.authorization !== `Bearer ${API_KEY}`) {
      return apiError(401, { message: "Request had invalid authentication credentials." });
    }
    return readCloud(sent, "vertex-2023-10-16", { model: decodeURIComponent(model) });
  },
  /** Google itself sends the errors about access and quota, wrapped in a list. The model's own errors pass through. */
  refuse(outgoing, failure) {
    const status = GOOGLE_STATUSES[failure.status];
    if (!status) return MESSAGES.refuse(outgoing, failure);
    const { message } = failure.error;
    sendJson(outgoing, failure, [{ error: { code: failure.status, message, status } }]);
  },
};

const AWS_EXCEPTIONS: Record<string, string> = {
  invalid_request_error: "ValidationException",
  permission_error: "AccessDeniedException",
  not_found_error: "ResourceNotFoundException",
  rate_limit_error: "ThrottlingException",
  overloaded_error: "ServiceUnavailableException",
};
const exceptionOf = (type: string) => AWS_EXCEPTIONS[type] ?? "InternalServerException";

export const BEDROCK: Protocol = {
  isClaude: true,
  read(incoming, sent) {
    const { method, url = "", headers } = incoming;
    const [, model, streams] = /^\/model\/([^/]+)\/invoke(-with-response-stream)?$/.exec(url) ?? [];
    if (method !== "POST" || !model)
      return { problem: `${method} ${url}: not served`, status: 404 };
    const key = headers["x-api-key"] ?? headers.authorization?.replace(/^Bearer /, "");
    if (key !== API_KEY && !isSigned(incoming, sent)) {
      return apiError(403, { message: "The security token included in the request is invalid." });
    }
    const inPath = { model: decodeURIComponent(model), stream: streams !== undefined };
    return readCloud(sent, "bedrock-2023-05-31", inPath);
  },
  tooLong: () => "Input is too long for requested model.",
  refuse(outgoing, failure) {
    const { type, message } = failure.error;
    const headers = { "x-amzn-errortype": exceptionOf(type), "x-amzn-requestid": "req_scripted" };
    sendJson(outgoing, failure, { message }, headers);
  },
  reply(outgoing, reply) {
    if (!reply.stream) return sendWhole(outgoing, reply, reply.message);
    const chunk = (event: object) =>
      frame("event", "chunk", { bytes: Buffer.from(JSON.stringify(event)).toString("base64") });
    return sendParts(outgoing, reply, "application/vnd.amazon.eventstream", {
      head: contentEvents(reply.message).map(chunk),
      tail: closingEvents(reply.message).map(chunk),
      error({ type, message }) {
        const name = exceptionOf(type).replace(/^./, (first) => first.toLowerCase());
        return frame("exception", name, { message });
      },
    });
  },
};

/** Whether the request bears a right Signature Version 4, for this key, region and service. */
function isSigned({ method, url = "", headers }: IncomingMessage, sent: string): boolean {
  const date = String(headers["x-amz-date"]);
  const scope = [date.slice(0, 8), AWS.region, "bedrock", "aws4_request"];
  const names = /SignedHeaders=([^,]+)/.exec(headers.authorization ?? "")?.[1] ?? "";
  const hash = (text: string) => createHash("sha256").update(text).digest("hex");
  const canonical = [
    method,
    url.split("/").map(encodeURIComponent).join("/"),
    "",
    ...names.split(";").map((name) => `${name}:${String(headers[name]).replace(/\s+/g, " ")}`),
    "",
    names,
    hash(sent),
  ];
  const toSign = ["AWS4-HMAC-SHA256", date, scope.join("/"), hash(canonical.join("\n"))].join("\n");
  const signature = [...scope, toSign].reduce<Buffer>(
    (key, part) => createHmac("sha256", key).update(part).digest(),
    Buffer.from(`AWS4${AWS.secret}`),
  );
  return (
    headers.authorization ===
    `AWS4-HMAC-SHA256 Credential=${AWS.id}/${scope.join("/")}, SignedHeaders=${names}, Signature=${signature.toString("hex")}`
  );
}

/** One message of Amazon's event stream: two lengths and their checksum, headers, payload, checksum. */
function frame(kind: "event" | "exception", name: string, payload: object): Buffer {
  const STRING = 7;
  const fields = {
    ":message-type": kind,
    [`:${kind}-type`]: name,
    ":content-type": "application/json",
  };
  const headers = Buffer.concat(
    Object.entries(fields).map(([key, value]) =>
      Buffer.from([
        key.length,
        ...Buffer.from(key),
        STRING,
        0,
        value.length,
        ...Buffer.from(value),
      ]),
    ),
  );
  const bytes = Buffer.concat([
    Buffer.alloc(12),
    headers,
    Buffer.from(JSON.stringify(payload)),
    Buffer.alloc(4),
  ]);
  bytes.writeUInt32BE(bytes.length, 0);
  bytes.writeUInt32BE(headers.length, 4);
  bytes.writeUInt32BE(crc32(bytes.subarray(0, 8)), 8);
  bytes.writeUInt32BE(crc32(bytes.subarray(0, -4)), bytes.length - 4);
  return bytes;
}
