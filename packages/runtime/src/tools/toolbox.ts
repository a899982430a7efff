import { mediaTexts, toolTexts } from "@troupe/composer";
import { errorMessage, lazyField } from "@troupe/core";

import type { Media, ToolDefinition } from "@troupe/models";
import {
  type Access,
  checkShell,
  furtherTools,
  type Grant,
  grantsExtraTool,
  offeredTools,
} from "@troupe/permissions";
import { mediaFrom, storedForm } from "../turn/media.js";
import type { ExtraTool, ToolCall, ToolResult, ToolShell, Turn } from "../turn/turn.js";
import type { Background } from "./background.js";
import { bash, bashOutput } from "./bash.js";
import { edit } from "./edit.js";
import { glob } from "./glob.js";
import { grep } from "./grep.js";
import { realPath } from "./paths.js";
import { read } from "./read.js";
import { type Tool, type ToolContext, ToolFailure } from "./tool.js";
import { webFetch } from "./web-fetch.js";
import { write } from "./write.js";

const TOOLS = {
  Bash: bash,
  Read: read,
  Write: write,
  Edit: edit,
  Glob: glob,
  Grep: grep,
  BashOutput: bashOutput,
  WebFetch: webFetch,
};

function toolsOf(grant: Grant, extra: readonly ExtraTool[] = []): Map<string, Tool> {
  const granted = extra.filter(({ name }) => grantsExtraTool(grant, name));
  return new Map([
    ...[...offeredTools(grant), ...furtherTools(grant)].map((name) => [name, TOOLS[name]] as const),
    ...granted.map((tool) => [tool.name, extraTool(tool)] as const),
  ]);
}

/** The persona's tools, as a request declares them. */
export function toolDefinitions(access: Access, extra?: readonly ExtraTool[]): ToolDefinition[] {
  return [...toolsOf(access, extra)].map(([name, { description, inputSchema }]) => ({
    name,
    description,
    inputSchema,
  }));
}

/**
 * The result has its secrets masked. What the model or the file system got wrong is an error result.
 * A fault of ours is thrown.
 */
export async function runTool(call: ToolCall, context: ToolContext): Promise<ToolResult> {
  const { mask } = context.secrets;
  const run = () => resultOf(call, context);
  const result = await (context.monitor?.call(call, run) ?? run());
  if (result.isStored) return result;
  const { text, isError, media: given = [] } = result;
  const checked = given.map((file) => checkedMedia({ ...file, name: mask(file.name) }));
  const media = checked.filter((file) => typeof file !== "string");
  const labels = checked.map((file) =>
    typeof file === "string" ? `[${file}]` : mediaTexts.label(storedForm(file)),
  );
  const whole = [...(text ? [mask(text)] : []), ...labels].join("\n");
  return { text: whole, isError, ...(media.length > 0 && { media }) };
}

/** Somebody else's tool may give a wrong type, or more than a model takes. */
function checkedMedia({ name, data }: Media): Media | string {
  return mediaFrom(name, Buffer.from(data, "base64")) ?? mediaTexts.unknown(name);
}

async function resultOf(call: ToolCall, context: ToolContext): Promise<ToolResult> {
  const tools = toolsOf(context.grant, context.tools);
  const tool = tools.get(call.name);
  if (!tool)
    return { text: toolTexts.call.unknownTool(call.name, [...tools.keys()]), isError: true };
  // A shell line that the host carries out itself shares the commit of its call.
  if (tool !== bash) {
    await context.saved();
    if (tool === write || tool === edit) await context.beforeChange?.("edit");
    else if (!Object.hasOwn(TOOLS, call.name)) await context.beforeChange?.("tool");
    if (context.signal.aborted) return { text: toolTexts.call.notStarted, isError: true };
  }
  try {
    return await tool.run(call, context);
  } catch (error) {
    if (error instanceof ToolFailure) return { text: error.message, isError: true };
    if (error instanceof Error && "syscall" in error) {
      return { text: toolTexts.call.failed(error.message), isError: true };
    }
    throw error;
  }
}

export type Toolbox = ReturnType<typeof openToolbox>;

const withAccess = lazyField("access");

/** What the tools of one turn work with. */
export function toolContextOf(turn: Turn, signal = turn.signal): ToolContext {
  const { access, tools, transcript, secrets } = turn;
  let shell: ToolShell | undefined;
  let real: Access | undefined;
  const background: Background = new Map();
  const context: Omit<ToolContext, "access"> = {
    grant: access,
    signal,
    secrets,
    tools,
    monitor: turn.monitor,
    beforeChange: turn.beforeChange,
    shell: {
      run(...line) {
        const gap = toolTexts.bash.middleCut;
        shell ??= turn.openShell({ signal, gap, filter: secrets.filter });
        return shell.run(...line);
      },
      async close() {
        await Promise.all([...background.values()].map((job) => job.stop()));
        await shell?.close();
      },
    },
    background,
    outside: () => ({ env: turn.shellEnv(), processes: turn.processes }),
    intercept: (line, call) => turn.intercept(line, call),
    saved: () => transcript.saved(),
  };
  // Real paths are resolved on first use, since that takes time and a reply needs none.
  return withAccess(context, () => {
    real ??= {
      ...access,
      root: realPath(access.root),
      folder: realPath(access.folder),
      ...(access.state !== undefined && { state: realPath(access.state) }),
    };
    return real;
  });
}

/** A turn's tools, under the persona's rules. The caller asks the guards. */
export function openToolbox(turn: Turn) {
  const { access, tools } = turn;
  let context: ToolContext | undefined;
  return {
    definitions: () => toolDefinitions(access, tools),
    run(call: ToolCall) {
      context ??= toolContextOf(turn);
      return runTool(call, context);
    },
    /** What a shell line that reads no file would be refused with, if it would be. */
    refusalOf(line: string): ToolResult | undefined {
      const verdict = checkShell(access, line, () => false);
      if (verdict.allowed) return undefined;
      return { text: toolTexts.refusal(verdict.refusal), isError: true };
    },
    /** Ends whatever still runs. */
    close: () => context?.shell.close(),
  };
}

const KEPT_AT_EACH_END = 15_000;

/** Wraps an external tool, with the same output limit as the shell. What it throws becomes an error result. */
function extraTool(tool: ExtraTool): Tool {
  return {
    description: tool.description,
    inputSchema: tool.inputSchema,
    async run({ input, id }, { signal, secrets }) {
      try {
        const result = await tool.call(input, signal, id);
        // A skill is never truncated: the model would follow its instructions despite the gap.
        if (tool.name === "Skill") return result;
        return { ...result, text: withoutMiddle(secrets.mask(result.text)) };
      } catch (error) {
        const failure = withoutMiddle(secrets.mask(toolTexts.call.failed(errorMessage(error))));
        if (signal.aborted) return { text: toolTexts.call.stopped, isError: true };
        return { text: failure, isError: true, fault: { error } };
      }
    },
  };
}

export function withoutMiddle(text: string): string {
  const excess = text.length - 2 * KEPT_AT_EACH_END;
  if (excess <= 0) return text;
  const gap = toolTexts.bash.middleCut(excess);
  return text.slice(0, KEPT_AT_EACH_END) + gap + text.slice(-KEPT_AT_EACH_END);
}
