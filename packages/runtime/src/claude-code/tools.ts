import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { runtimeTexts, toolTexts } from "@troupe/composer";
import { errorMessage } from "@troupe/core";
import type { Media, ToolDefinition } from "@troupe/models";
import type { ToolContext } from "../tools/tool.js";
import { runTool, toolDefinitions } from "../tools/toolbox.js";
import type { ToolCall, ToolResult, Turn } from "../turn/turn.js";
import type { Recorder } from "./recorder.js";

/** Without this, Claude Code sets a long result aside and shows only its start. The tools have their own limits. */
const WHOLE_RESULTS = { "anthropic/maxResultSizeChars": 200_000 };

interface HookInput {
  tool_name: string;
  tool_input: unknown;
  tool_use_id: string;
}

/**
 * A persona's tools inside Claude Code. No call runs that `beforeCall` has not approved. Troupe serves them all,
 * under the names of Claude Code's own tools. Those are not used: its file tools would show the model secrets, its
 * searches open files that no hook sees, and its shell starts processes that no host could end.
 */
export class Tools {
  readonly #offered: ToolDefinition[];
  readonly #approved = new Set<string>();
  readonly #withMedia = new Map<string, ToolResult>();
  readonly #running = new Set<Promise<unknown>>();

  constructor(
    readonly turn: Turn,
    readonly context: ToolContext,
    readonly recorder: Recorder,
  ) {
    this.#offered = toolDefinitions(context.access, context.tools);
  }

  /** The `PreToolUse` hook. It never throws, because Claude Code would then let the call through. */
  async beforeCall({ tool_name: name, tool_input: input, tool_use_id: id }: HookInput) {
    try {
      if (!(await this.recorder.isOnRecord(id))) return deny(runtimeTexts.notOnRecord);
      const verdict = this.#judge({ name, input });
      if (verdict) return deny((await this.recorder.storeResult(id, verdict)).text);
      this.#approved.add(id);
      return decision({ permissionDecision: "allow" });
    } catch (error) {
      return deny(runtimeTexts.undecided(errorMessage(error)));
    }
  }

  /** The `PostToolUse` hook adds a result's files. If a PDF were in the MCP result, the model would get only a path. */
  afterCall({ tool_use_id: id }: HookInput) {
    const result = this.#withMedia.get(id);
    if (!result) return {};
    this.#withMedia.delete(id);
    const updatedMCPToolOutput = blocksOf(result.text, result.media);
    return { hookSpecificOutput: { hookEventName: "PostToolUse", updatedMCPToolOutput } };
  }

  /** The in-process MCP server for the tools that Troupe runs. They apply their own rules. */
  server(): Server {
    const server = new Server({ name: "troupe", version: "1" }, { capabilities: { tools: {} } });
    const tools = this.#offered.map((tool) => ({ ...tool, _meta: WHOLE_RESULTS }));
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
    server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
      const id = String(params._meta?.["claudecode/toolUseId"]);
      const running = this.#run(id, { id, name: params.name, input: params.arguments ?? {} });
      this.#running.add(running);
      const result = await running.finally(() => this.#running.delete(running));
      if (result.media && !result.isError) this.#withMedia.set(id, result);
      return { content: [{ type: "text", text: result.text }], isError: result.isError };
    });
    return server;
  }

  /** Resolves when no call is under way. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#running);
  }

  async #run(id: string, call: ToolCall): Promise<ToolResult> {
    if (!this.#approved.delete(id)) return refusal(runtimeTexts.notOnRecord);
    return this.recorder.storeResult(id, await runTool(call, this.context));
  }

  #judge(call: ToolCall): ToolResult | undefined {
    const { turn, context } = this;
    if (turn.hasReplied()) return refusal(toolTexts.call.afterReply);
    if (context.signal.aborted) return refusal(toolTexts.call.notStarted);
    const names = this.#offered.map(({ name }) => name);
    if (!names.includes(call.name)) return refusal(toolTexts.call.unknownTool(call.name, names));
    return turn.hold(call);
  }
}

/** A text and its files, as blocks of the Messages API. */
export function blocksOf(text: string, media: readonly Media[] = []): object[] {
  const files = media.map(({ mediaType: media_type, data }) => ({
    type: media_type === "application/pdf" ? "document" : "image",
    source: { type: "base64", media_type, data },
  }));
  return [...files, { type: "text", text }];
}

const refusal = (text: string): ToolResult => ({ text, isError: true });

const decision = (fields: object) => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", ...fields },
});

const deny = (reason: string) =>
  decision({ permissionDecision: "deny", permissionDecisionReason: reason });
