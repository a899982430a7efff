import { toolTexts } from "@troupe/composer";
import { type Access, type BuiltInTool, offeredTools } from "@troupe/permissions";
import type { ToolResult } from "../turn.js";
import { bash } from "./bash.js";
import { edit } from "./edit.js";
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

/** The persona's tools, as a request declares them. */
export function toolDefinitions(access: Access) {
  return offeredTools(access).map((name) => ({
    name,
    description: TOOLS[name].description,
    input_schema: TOOLS[name].inputSchema,
  }));
}

/** What the model or the file system got wrong is an error result. A fault of ours is thrown. */
export async function runTool(
  call: { name: string; input: unknown },
  context: ToolContext,
): Promise<ToolResult> {
  const offered = offeredTools(context.access);
  const name = offered.find((tool) => tool === call.name);
  if (!name) return { text: toolTexts.call.unknownTool(call.name, offered), isError: true };
  try {
    return await TOOLS[name].run(call.input, context);
  } catch (error) {
    if (error instanceof ToolFailure) return { text: error.message, isError: true };
    if (error instanceof Error && "syscall" in error) {
      return { text: toolTexts.call.failed(error.message), isError: true };
    }
    throw error;
  }
}
