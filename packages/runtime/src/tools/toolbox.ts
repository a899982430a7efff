import { toolTexts } from "@troupe/composer";
import { type Access, type BuiltInTool, grantsExtraTool, offeredTools } from "@troupe/permissions";
import type { ExtraTool, ToolResult } from "../turn.js";
import { bash } from "./bash.js";
import { edit } from "./edit.js";
import { extraTool } from "./extra-tool.js";
import { glob } from "./glob.js";
import { grep } from "./grep.js";
import { read } from "./read.js";
import { type Tool, type ToolContext, ToolFailure } from "./tool.js";
import { write } from "./write.js";

const TOOLS: Record<BuiltInTool, Tool> = {
  Bash: bash,
  Read: read,
  Write: write,
  Edit: edit,
  Glob: glob,
  Grep: grep,
};

function toolsOf(access: Access, extra: readonly ExtraTool[] = []): Map<string, Tool> {
  const granted = extra.filter(({ name }) => grantsExtraTool(access, name));
  return new Map([
    ...offeredTools(access).map((name) => [name, TOOLS[name]] as const),
    ...granted.map((tool) => [tool.name, extraTool(tool)] as const),
  ]);
}

/** The persona's tools, as a request declares them. */
export function toolDefinitions(access: Access, extra?: readonly ExtraTool[]) {
  return [...toolsOf(access, extra)].map(([name, { description, inputSchema }]) => ({
    name,
    description,
    input_schema: inputSchema,
  }));
}

/** What the model or the file system got wrong is an error result. A fault of ours is thrown. */
export async function runTool(
  call: { name: string; input: unknown },
  context: ToolContext,
): Promise<ToolResult> {
  const tools = toolsOf(context.access, context.tools);
  const tool = tools.get(call.name);
  if (!tool)
    return { text: toolTexts.call.unknownTool(call.name, [...tools.keys()]), isError: true };
  try {
    return await tool.run(call.input, context);
  } catch (error) {
    if (error instanceof ToolFailure) return { text: error.message, isError: true };
    if (error instanceof Error && "syscall" in error) {
      return { text: toolTexts.call.failed(error.message), isError: true };
    }
    throw error;
  }
}
