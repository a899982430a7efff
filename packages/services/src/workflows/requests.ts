// The executor `rest`.

import { errorMessage } from "@troupe/core";
import type { PassingFault } from "@troupe/declarations";
import { fetchFor } from "@troupe/models";
import { Variables } from "@troupe/runtime/mcp";
import type { Call, RestCall, Values } from "@troupe/workflows";
import { maskerFor } from "../calls/callers.js";
import {
  type Attempt,
  connectionOf,
  environmentOf,
  Fault,
  inTime,
  jsonIn,
  quoting,
} from "./attempt.js";

const DEFAULT_REQUEST_MS = 60_000;
const LONGEST_BODY_BYTES = 1024 * 1024;

export async function request(attempt: Attempt, call: RestCall & Call): Promise<Values> {
  const { who } = attempt;
  const connection = connectionOf(attempt, call.connection);
  const variables = new Variables(await environmentOf(attempt));
  const url = new URL(variables.expand(connection.url ?? ""));
  const [path = "", ...search] = call.path.split("?");
  if (path) url.pathname = `${url.pathname.replace(/\/$/, "")}/${path.replace(/^\//, "")}`;
  for (const pair of [...new URLSearchParams(search.join("?")), ...call.query])
    url.searchParams.append(...pair);
  const body = call.body === undefined ? undefined : JSON.stringify(call.body);
  const given = [
    ...(body === undefined ? [] : [["content-type", "application/json"] as const]),
    ...Object.entries({ ...variables.expandAll(connection.headers ?? {}), ...call.headers }),
  ];
  const headers = Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), value]));

  const name = `${call.method} ${call.path} at ${connection.name}`;
  const masker = await maskerFor(who);
  const quoted = (text: string) => quoting(variables.hideIn(text), masker);
  const timeoutMs = call.reliability?.timeoutMs ?? DEFAULT_REQUEST_MS;
  const { status, text } = await inTime(attempt, name, timeoutMs, async (signal) => {
    try {
      // A redirection would take the headers to an address that nobody declared.
      const options = { method: call.method, headers, body, signal, redirect: "manual" as const };
      const response = await fetchFor(who.env)(url, options);
      return { status: response.status, text: await bodyOf(response) };
    } catch (error) {
      const { cause } = error as Error;
      const kind = cause ? "connection_error" : undefined;
      throw new Fault(kind, `${name} failed${quoted(errorMessage(cause ?? error))}`);
    }
  });
  if (status >= 300) throw new Fault(faultOf(status), `${name} answered ${status}${quoted(text)}`);
  const shown = variables.hideIn(text);
  return { status, body: masker.maskAll(jsonIn(shown) ?? shown) };
}

function faultOf(status: number): PassingFault | undefined {
  if (status === 408) return "timeout";
  if (status === 429) return "rate_limited";
  return status >= 500 ? "transient_error" : undefined;
}

async function bodyOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.byteLength;
    if (bytes > LONGEST_BODY_BYTES) throw new Error("its answer has more than 1 MiB.");
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
