import { gatewayTexts } from "@troupe/composer";
import type { Receipt } from "@troupe/engine";
import { z } from "zod";
import { operationSummary, progressText, waitSummary } from "./team-views.js";
import { parseArguments, type Tool, type ToolContext } from "./tool.js";

const texts = gatewayTexts.team;

/** Many clients give a call up after a minute. */
const USUAL_WAIT_S = 45;
const LONGEST_WAIT_S = 600;
/** A client may take progress as a sign of life, so it comes also while nothing changes. */
const PROGRESS_MS = 10_000;
const MOST_OPERATIONS = 20;

const thread_id = z.string().describe(texts.thread_id);

function tool<Shape extends z.ZodRawShape>(
  verb: "list" | "send" | "status" | "wait" | "reply",
  shape: Shape,
  call: (args: z.infer<z.ZodObject<Shape>>, context: ToolContext) => Promise<object>,
): Tool {
  const schema = z.strictObject(shape);
  return {
    name: `troupe_${verb}`,
    description: texts[verb],
    schema,
    call: async (args, context) => call(parseArguments(schema, args), context),
  };
}

const list = tool("list", {}, async (_, { workspace }) => {
  const { personas, channels } = await workspace.list();
  return {
    personas: personas
      .filter(({ direct }) => direct)
      .map(({ handle, job_title, job_description }) => ({ handle, job_title, job_description })),
    channels: channels.map(({ name, description, members, steps }) => ({
      name,
      description,
      members,
      lands: steps.some(({ land }) => land !== null),
    })),
  };
});

const receipt = ({ thread_id, to, warnings }: Receipt) => ({ thread_id, to, warnings });

const send = tool(
  "send",
  { to: z.string().describe(texts.to), message: z.string().describe(texts.message) },
  async ({ to, message }, { workspace }) =>
    receipt(await workspace.send({ to, body: message, scope: null })),
);

const reply = tool(
  "reply",
  {
    thread_id,
    message: z.string().describe(texts.message),
    restart: z.boolean().optional().describe(texts.restart),
  },
  async ({ thread_id: thread, message: body, restart }, { workspace }) =>
    receipt(await workspace.reply({ thread, body, restart })),
);

const status = tool(
  "status",
  { thread_id: thread_id.optional() },
  async ({ thread_id: thread }, { workspace }) => {
    const { operations, warnings = [] } = await workspace.status({ thread });
    return {
      operations: operations.slice(-MOST_OPERATIONS).map(operationSummary),
      left_out: Math.max(0, operations.length - MOST_OPERATIONS),
      warnings,
    };
  },
);

const wait = tool(
  "wait",
  {
    thread_id,
    timeout_seconds: z
      .number()
      .min(0)
      .max(LONGEST_WAIT_S)
      .optional()
      .describe(texts.timeout_seconds(USUAL_WAIT_S)),
  },
  async ({ thread_id: thread, timeout_seconds = USUAL_WAIT_S }, context) => {
    const { workspace, unwanted, progress } = context;
    let state = "";
    const timer = setInterval(() => progress(state), PROGRESS_MS);
    try {
      const result = await workspace.wait({
        thread,
        timeoutMs: timeout_seconds * 1000,
        signal: unwanted(),
        onProgress({ operation }) {
          const before = state;
          state = progressText(operation);
          if (state !== before) progress(state);
        },
      });
      return waitSummary(result, state);
    } finally {
      clearInterval(timer);
    }
  },
);

/**
 * The tools that `--team` adds. The workspace must have been opened with `NXC_AGENT`, because the engine, and
 * not these tools, keeps a model from making a person's decisions.
 */
export const teamTools: Tool[] = [list, send, status, wait, reply];
