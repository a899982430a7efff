// The executor `mcp`.

import { type Masker, onceEach, sha256 } from "@troupe/core";
import type { Connection, McpServer } from "@troupe/declarations";
import { McpConnection, McpFailure } from "@troupe/runtime/mcp";
import type { Call, Values } from "@troupe/workflows";
import type { Storage } from "@troupe/workspace";
import { maskerFor } from "../calls/callers.js";
import {
  type Attempt,
  connectionOf,
  environmentOf,
  Fault,
  inSandbox,
  inTime,
  jsonIn,
  quoting,
} from "./attempt.js";
import { topFolderOf } from "./children.js";

type ToolCall = Extract<Call, { kind: "mcp" }>;

const DEFAULT_SILENCE_MS = 30_000;

/** A server may keep something from one call to the next, so children and branches all reach the same one. */
const serversOf = onceEach((storage: Storage) => {
  const byKey = new Map<string, McpConnection>();
  storage.events.once("close", () => {
    for (const connection of byKey.values()) connection.close().catch(() => {});
  });
  return byKey;
});

/** The connections that have completed their handshake. */
const answering = new WeakSet<McpConnection>();

export async function callTool(attempt: Attempt, call: ToolCall): Promise<Values> {
  const { who, instance, step } = attempt;
  const declared = connectionOf(attempt, call.connection);
  const cwd = topFolderOf(who.storage, instance);
  const env = await environmentOf(attempt);
  const masker = await maskerFor({ ...who, env: { ...who.env, ...declared.env } });
  // A server's program dies with this process, so none is left for another to find.
  const place = { cwd, env, processes: { started() {}, ended() {} } };
  const connect = (prefix: string[] = []) =>
    new McpConnection(declared.name, serverOf(declared, prefix), place, masker.mask);

  // Servers normally run outside the sandbox. Nobody has granted this one to a session, so for a session it runs
  // inside.
  if (step.execution.by.kind === "session" && declared.command) {
    return inSandbox(attempt, env, async (sandbox) => {
      const connection = connect((await sandbox?.enclose({ cwd, env: {} }))?.prefix);
      return invoke(attempt, call, connection, masker).finally(() => connection.close());
    });
  }
  attempt.signal.throwIfAborted();
  const servers = serversOf(who.storage);
  const key = sha256(JSON.stringify([declared, cwd, env]));
  const connection = servers.get(key) ?? connect();
  servers.set(key, connection);
  return invoke(attempt, call, connection, masker);
}

async function invoke(attempt: Attempt, call: ToolCall, connection: McpConnection, masker: Masker) {
  const name = `The tool ${call.tool} of ${connection.name}`;
  const result = await inTime(attempt, name, call.reliability?.timeoutMs, (signal) =>
    connection.invoke(call.tool, call.arguments, signal),
  ).catch(async (error) => {
    if (error instanceof McpFailure)
      throw new Fault(MCP_FAULTS[error.kind], `${name} failed${quoting(error.message, masker)}`);
    // The server has timed out and may hang, or its handshake was cut off. The next call restarts it.
    if (error instanceof Fault || !answering.has(connection)) await connection.close();
    throw error;
  });
  answering.add(connection);
  if (!result.isError) return masker.maskAll(outputOf(result));
  throw new Error(`${name} reported an error${quoting(textsOf(result).join("\n"), masker)}`);
}

const MCP_FAULTS = {
  silent: "timeout",
  unreachable: "connection_error",
  refused: undefined,
} as const;

function serverOf(connection: Connection, prefix: string[]): McpServer {
  const { command = "", args, env, url, headers = {}, timeoutMs = DEFAULT_SILENCE_MS } = connection;
  if (url) return { transport: "http", url, headers, timeoutMs };
  return { transport: "stdio", command: [...prefix, command, ...args], env, timeoutMs };
}

const textsOf = ({ content }: Values): string[] =>
  (Array.isArray(content) ? content : []).flatMap((it) =>
    it?.type === "text" ? `${it.text}` : [],
  );

function outputOf(result: Values): Values {
  const { structuredContent: structured, content } = result;
  if (typeof structured !== "object" || structured === null)
    return Array.isArray(content) && content.length > 0 ? { content } : {};
  // A server also sends the structured content as text, and only there do long numeric ids keep all their digits.
  const [text = ""] = textsOf(result);
  const exact = jsonIn(text);
  const isSame =
    exact !== undefined && JSON.stringify(JSON.parse(text)) === JSON.stringify(structured);
  return (isSame ? exact : structured) as Values;
}
