import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import { type ClientRequest, McpError, ResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { mcpTexts } from "@troupe/composer";
import { errorMessage, formatDuration, oneLine, TroupeError } from "@troupe/core";
import type { McpServer } from "@troupe/declarations";
import { type ChildOptions, Program } from "@troupe/exec";
import { fetchFor } from "@troupe/models";
import { lastLines } from "../turn/interruption.js";
import type { ToolResult } from "../turn/turn.js";
import { HttpTransport } from "./http-transport.js";
import { ProgramTransport } from "./program-transport.js";
import { toToolResult } from "./result.js";
import { listTools, type McpToolListing, type ToolList } from "./tool-list.js";
import { Variables } from "./variables.js";

const FAREWELL_MS = 1000;
/** How long progress can keep a call alive, unless the server's time-out is longer. */
const LONGEST_CALL_MS = 3_600_000;
const LONGEST_CAUSE = 600;
const LONGEST_DESCRIPTION = 8000;

/** What a server offers a session. */
export interface McpOffer extends ToolList {
  server: string;
  instructions: string;
}

/** A call that has no result: the server refused it, fell silent, or could not be talked to. */
export class McpFailure extends Error {
  constructor(
    readonly kind: "refused" | "silent" | "unreachable",
    /** Whether the server may have had the call. */
    readonly wasSent: boolean,
    message: string,
  ) {
    super(message);
  }
}

class Late extends Error {}

interface Link {
  client: Client;
  transport: ProgramTransport | HttpTransport;
  /** Resolves when the handshake is over. */
  ready: Promise<void>;
}

/** One turn's connection to one server. It is made when it is needed, and again after a failure. */
export class McpConnection {
  readonly #variables: Variables;
  #link: Link | undefined;

  constructor(
    readonly name: string,
    readonly server: McpServer,
    readonly place: ChildOptions,
    /** Masks text before it is truncated here, since a truncated secret could not be recognised later. */
    readonly mask = (text: string) => text,
  ) {
    this.#variables = new Variables(place.env);
  }

  async offer(signal: AbortSignal): Promise<McpOffer> {
    const describe = (text: string) => this.mask(text).slice(0, LONGEST_DESCRIPTION).toWellFormed();
    try {
      const client = await this.#connect(signal);
      const pageAt = async (cursor?: string) =>
        client.getServerCapabilities()?.tools
          ? this.#request({ method: "tools/list", params: { cursor } }, signal)
          : {};
      const list = await listTools(this.name, pageAt, describe);
      const instructions = describe(client.getInstructions()?.trim() ?? "");
      return { server: this.name, instructions, ...list };
    } catch (error) {
      const msg = `The MCP server ${this.name} did not list its tools: ${await this.#drop(error)} Put that right, then run \`nxc resume\`.`;
      throw new TroupeError("refused", "mcp_server_failed", msg);
    }
  }

  async call(
    { tool, renamed = {} }: Pick<McpToolListing, "tool" | "renamed">,
    input: unknown,
    signal: AbortSignal,
  ): Promise<ToolResult> {
    const ownName = (name: string) => (Object.hasOwn(renamed, name) ? renamed[name] : name);
    const given = Object.entries(Object(input)).map(([name, value]) => [ownName(name), value]);
    try {
      return toToolResult(tool, await this.invoke(tool, Object.fromEntries(given), signal));
    } catch (error) {
      if (!(error instanceof McpFailure)) throw error;
      const { kind, wasSent, message } = error;
      if (kind === "refused") return { text: message, isError: true };
      const text = (wasSent ? mcpTexts.failed : mcpTexts.unavailable)(this.name, message);
      return { text, isError: true };
    }
  }

  /** The tool's result as it came. Without one it throws an `McpFailure`, or the signal's reason. */
  async invoke(name: string, input: Record<string, unknown>, signal: AbortSignal) {
    let client: Client | undefined;
    try {
      client = await this.#connect(signal);
      return await this.#request(
        { method: "tools/call", params: { name, arguments: input } },
        signal,
      );
    } catch (error) {
      signal.throwIfAborted();
      // The error code cannot tell a refusal apart: servers reuse the SDK's codes for a closed connection and a
      // time-out.
      if (client?.transport && error instanceof McpError) {
        const details = error.data === undefined ? "" : `\n${JSON.stringify(error.data)}`;
        throw new McpFailure("refused", true, this.#variables.hideIn(error.message + details));
      }
      const kind = error instanceof Late ? "silent" : "unreachable";
      throw new McpFailure(kind, client !== undefined, await this.#drop(error));
    }
  }

  async close(): Promise<void> {
    const transport = this.#link?.transport;
    this.#link = undefined;
    if (transport instanceof HttpTransport) {
      const farewell = transport.terminateSession().catch(() => {});
      await Promise.race([farewell, sleep(FAREWELL_MS, undefined, { ref: false })]);
    }
    await transport?.close();
  }

  async #connect(signal: AbortSignal): Promise<Client> {
    if (this.#link && !this.#link.client.transport) await this.close();
    this.#link ??= this.#open(signal);
    const { client, ready } = this.#link;
    await ready;
    return client;
  }

  #open(signal: AbortSignal): Link {
    const client = new Client({ name: "troupe", version: "1" });
    const transport = this.#transport();
    // The protocol lets no client cancel the handshake. Closing the connection ends it.
    const ready = this.#inTime(signal, ({ timeout }) => client.connect(transport, { timeout }));
    return { client, transport, ready };
  }

  #transport() {
    const { server, place } = this;
    const variables = this.#variables;
    if (server.transport === "stdio") {
      const env = { ...variables.inherited, ...variables.expandAll(server.env) };
      const command = server.command.map((word) => variables.expand(word));
      return new ProgramTransport(new Program(command, { ...place, env }));
    }
    const url = new URL(variables.expand(server.url));
    return new HttpTransport(url, variables.expandAll(server.headers), fetchFor(place.env));
  }

  /** Returns the raw result. The SDK's own methods reject a whole result if any part of it is invalid. */
  async #request(request: ClientRequest, signal: AbortSignal) {
    const send = async () => {
      const client = await this.#connect(signal);
      return this.#inTime(signal, (options, onprogress) =>
        client.request(request, ResultSchema, { ...options, onprogress }),
      );
    };
    try {
      return await send();
    } catch (error) {
      // A server that has forgotten the session has done nothing, and asks for a new one.
      const isForgotten = error instanceof StreamableHTTPError && error.code === 404;
      if (!isForgotten || !this.#link?.client.transport?.sessionId) throw error;
      await this.close();
      return send();
    }
  }

  /**
   * Gives up work after the server's time-out, which begins anew with each sign of progress. The SDK's own
   * limit looks like a server's error, and does not cover the notification that ends the handshake.
   */
  async #inTime<T>(
    signal: AbortSignal,
    work: (options: RequestOptions, onProgress: () => void) => Promise<T>,
  ): Promise<T> {
    const { timeoutMs } = this.server;
    const longestMs = Math.max(timeoutMs, LONGEST_CALL_MS);
    const late = new AbortController();
    const after = (ms: number, what: string) =>
      setTimeout(() => late.abort(new Late(`it did not ${what} within ${formatDuration(ms)}`)), ms);
    const [silence, whole] = [after(timeoutMs, "answer"), after(longestMs, "finish")];
    const over = AbortSignal.any([signal, late.signal]);
    try {
      return await new Promise<T>((resolve, reject) => {
        over.addEventListener("abort", () => reject(over.reason));
        work({ signal: over, timeout: 2 * longestMs }, () => silence.refresh()).then(
          resolve,
          reject,
        );
      });
    } finally {
      clearTimeout(silence);
      clearTimeout(whole);
    }
  }

  /** Gives up a connection that has failed, and says why in one sentence. */
  async #drop(error: unknown): Promise<string> {
    const transport = this.#link?.transport;
    await this.close();
    const program = transport instanceof ProgramTransport ? transport : undefined;
    const hide = (text = "") => this.#variables.hideIn(this.mask(text));
    const cause = transport?.ending ? `it ${transport.ending}` : rootCause(error);
    const line = oneLine(hide(cause)).slice(0, LONGEST_CAUSE);
    return `${line}${lastLines(hide(program?.errors))}.`;
  }
}

function rootCause(error: unknown): string {
  const inner = error instanceof Error && error.cause ? rootCause(error.cause) : "";
  return inner || errorMessage(error);
}
