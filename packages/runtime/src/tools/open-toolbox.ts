import { toolTexts } from "@troupe/composer";
import { checkShell } from "@troupe/permissions";
import { Shell } from "../shell/shell.js";
import type { ToolCall, ToolResult, Turn } from "../turn.js";
import { realPath } from "./paths.js";
import type { ToolContext } from "./tool.js";
import { runTool, toolDefinitions } from "./toolbox.js";

export type Toolbox = ReturnType<typeof openToolbox>;

/** A turn's tools, under the persona's rules. Guards are the caller's to ask. */
export function openToolbox(turn: Turn) {
  const { access, signal, tools } = turn;
  const context: ToolContext = {
    access: { ...access, root: realPath(access.root), folder: realPath(access.folder) },
    signal,
    tools,
    shell: new Shell(turn),
    intercept: (line) => turn.intercept(line),
  };
  return {
    definitions: toolDefinitions(access, tools),
    run: (call: ToolCall) => runTool(call, context),
    /** What a shell line that reads no file would be refused with, if it would be. */
    refusalOf(line: string): ToolResult | undefined {
      const verdict = checkShell(access, line, () => false);
      if (verdict.allowed) return undefined;
      return { text: toolTexts.refusal(verdict.refusal), isError: true };
    },
    /** Ends whatever still runs. */
    close: () => context.shell.close(),
  };
}
