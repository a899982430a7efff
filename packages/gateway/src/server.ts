import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type ServerNotification,
  type ServerRequest,
} from "@modelcontextprotocol/sdk/types.js";
import { gatewayTexts } from "@troupe/composer";
import { TroupeError } from "@troupe/core";
import type { InstanceView } from "@troupe/engine";
import { z } from "zod";
import { commandTool } from "./command.js";
import { queryTool } from "./query.js";
import { teamTools } from "./team-tools.js";
import type { ToolContext } from "./tool.js";

interface ServerOptions extends Pick<ToolContext, "workspace" | "signal"> {
  version: string;
  team: boolean;
}

/**
 * Uses the SDK's low-level server, so that bad arguments get the same error format as other
 * refusals.
 */
export function createServer({ version, team, workspace, signal }: ServerOptions) {
  const tools = [queryTool, commandTool, ...(team ? teamTools : [])];
  const instructions = [gatewayTexts.usage, ...(team ? [gatewayTexts.team.usage] : [])].join(
    "\n\n",
  );
  const closing = new AbortController();
  const server = new Server(
    { name: "troupe", version },
    { capabilities: { tools: {} }, instructions },
  );
  const calls = new Set<Promise<unknown>>();

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ name, description, schema }) => ({
      name,
      description,
      inputSchema: { ...z.toJSONSchema(schema), type: "object" },
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, request) => {
    // Many clients refuse a server that lists a tool name with a dot, so that spelling is accepted but never listed.
    const tool = tools.find(({ name }) => name === params.name.replace(".", "_"));
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `There is no tool ${params.name}.`);
    const unwanted = () => AbortSignal.any([request.signal, closing.signal]);
    const context = { workspace, signal, unwanted, progress: progressOf(request) };
    const call = tool.call(params.arguments ?? {}, context).catch(refusal);
    calls.add(call);
    return call
      .then((result) => toolResult(tool.name === params.name ? withListedMethod(result) : result))
      .finally(() => calls.delete(call));
  });

  return {
    server,
    /** Resolves when every call that has come in has been answered. A wait is cut short. */
    async drained(): Promise<void> {
      closing.abort(new TroupeError("refused", "server_stopping", gatewayTexts.team.stopping));
      // The SDK starts a handler, and later writes its result, only after a few microtasks.
      await new Promise(setImmediate);
      await Promise.allSettled(calls);
      await new Promise(setImmediate);
    },
  };
}

function progressOf(request: RequestHandlerExtra<ServerRequest, ServerNotification>) {
  const progressToken = request._meta?.progressToken;
  let progress = 0;
  return (message: string): void => {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++progress, message };
    // A client that has gone needs no progress.
    request.sendNotification({ method: "notifications/progress", params }).catch(() => {});
  };
}

function refusal(error: unknown): object {
  if (!(error instanceof TroupeError)) throw error;
  return { error: { code: error.code, message: error.message } };
}

/** The engine's links spell their tool with a dot. */
function withListedMethod(result: Partial<Pick<InstanceView, "links" | "children">>): object {
  const { links, children } = result;
  return {
    ...result,
    ...(links && { links: links.map((link) => ({ ...link, method: commandTool.name })) }),
    ...(children && { children: children.map(withListedMethod) }),
  };
}

function toolResult(result: object): CallToolResult {
  return {
    content: [{ type: "text", text: JSON.stringify(result) }],
    structuredContent: { ...result },
    ...("error" in result && { isError: true }),
  };
}
