import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { type ErrorKind, errorMessage, TroupeError } from "@troupe/core";
import type { Workspace } from "@troupe/engine";
import { callsOn } from "./calls.js";
import { streamChanges } from "./changes.js";
import { type Content, OLD_LINK } from "./files.js";
import { type Refusal, refusalOf, SAFETY_HEADERS } from "./guard.js";

const LARGEST_REQUEST = 16 * 1024 * 1024;

const STATUS: Record<ErrorKind, number> = {
  validation: 400,
  refused: 403,
  not_found: 404,
  conflict: 409,
  internal: 500,
};

/** Answers requests: `GET` for the page's files and `/changes`, `POST /api/NAME` for a call. */
export function responder(workspace: Workspace, files: Map<string, Content>, token: string) {
  const calls = new Map<string, (input: never) => Promise<unknown>>(
    Object.entries(callsOn(workspace)).map(([name, call]) => [`/api/${name}`, call]),
  );

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, headers, socket, url = "" } = request;
    const [path = "", query] = url.split("?");
    const refusal = refusalOf(
      { headers, token: new URLSearchParams(query).get("token") },
      { port: socket.localPort ?? 0, token },
    );
    if (refusal?.code === "wrong_token" && method === "GET" && path === "/")
      return send(response, refusal.status, OLD_LINK);
    if (refusal) return refuse(response, refusal);

    const file = method === "GET" && files.get(path);
    if (file) return send(response, 200, file);
    if (method === "GET" && path === "/changes") return streamChanges(workspace, response);
    const call = method === "POST" && calls.get(path);
    if (!call) throw new TroupeError("not_found", "unknown_path", `There is no ${method} ${path}.`);
    send(response, 200, asJson(await call((await bodyOf(request)) as never)));
  }

  return (request: IncomingMessage, response: ServerResponse): void => {
    response.setHeaders(new Map(Object.entries(SAFETY_HEADERS)));
    route(request, response).catch((error) => {
      if (response.headersSent) return;
      const { kind, code } =
        error instanceof TroupeError ? error : ({ kind: "internal", code: "internal" } as const);
      refuse(response, { status: STATUS[kind], code, msg: errorMessage(error) });
    });
  };
}

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  const bad = (msg: string) => new TroupeError("validation", "bad_request", msg);
  const { "content-type": type, "content-length": length } = request.headers;
  if (type !== "application/json") throw bad("Send the request as application/json.");
  if (!(Number(length) <= LARGEST_REQUEST)) throw bad("Send at most 16 MiB, and say how much.");
  return json(request).catch((error) => {
    throw bad(`The request is not JSON: ${errorMessage(error)}`);
  });
}

const asJson = (value: unknown): Content => ({
  type: "application/json",
  body: JSON.stringify(value ?? null),
});

function refuse(response: ServerResponse, { status, code, msg }: Refusal): void {
  // The request's body may be unread, and must not be taken for the next request.
  response.setHeader("Connection", "close");
  send(response, status, asJson({ error: { code, msg } }));
}

function send(response: ServerResponse, status: number, { type, body }: Content): void {
  response.writeHead(status, { "Content-Type": `${type}; charset=utf-8` }).end(body);
}
