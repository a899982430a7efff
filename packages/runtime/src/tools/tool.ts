import { toolTexts } from "@troupe/composer";
import type { Secrets } from "@troupe/core";
import type { ChildOptions } from "@troupe/exec";
import type { Access, Grant } from "@troupe/permissions";
import { z } from "zod";
import type { ToolCall, ToolResult, ToolShell, Turn } from "../turn/turn.js";
import type { Background } from "./background.js";

export interface ToolContext {
  /** With `root`, `folder` and `state` as real paths. */
  access: Access;
  /** The part of `access` that needs no path. */
  grant: Grant;
  signal: AbortSignal;
  secrets: Secrets;
  tools?: Turn["tools"];
  monitor?: Turn["monitor"];
  beforeChange?: Turn["beforeChange"];
  shell: ToolShell;
  background: Background;
  /** For what a tool starts or asks itself, outside the sandbox. */
  outside(): Pick<ChildOptions, "env" | "processes">;
  intercept: Turn["intercept"];
  /** Resolves once the call is on record. It must have no effect before. */
  saved(): Promise<void>;
}

export interface Tool {
  description: string;
  inputSchema: { type: "object"; [keyword: string]: unknown };
  run(call: ToolCall, context: ToolContext): Promise<ToolResult>;
}

/** Ends a call with an error result. The message is for the model. */
export class ToolFailure extends Error {}

/** A tool that checks its input. An unknown field is an error, since ignoring it would mislead. */
export function defineTool<Shape extends z.ZodRawShape>(
  description: string,
  fields: Shape,
  run: (
    input: z.output<z.ZodObject<Shape>>,
    context: ToolContext,
    call: ToolCall,
  ) => Promise<string | ToolResult>,
): Tool {
  const schema = z.strictObject(fields);
  const { $schema: _, ...jsonSchema } = z.toJSONSchema(schema, {
    // zod gives every integer a maximum, which tells a model nothing.
    override: ({ jsonSchema }) => delete jsonSchema.maximum,
  });
  return {
    description,
    inputSchema: { ...jsonSchema, type: "object" },
    async run(call, context) {
      const parsed = schema.safeParse(withoutNulls(call.input));
      if (!parsed.success) {
        throw new ToolFailure(toolTexts.call.badInput(z.prettifyError(parsed.error)));
      }
      const result = await run(parsed.data as z.output<z.ZodObject<Shape>>, context, call);
      return typeof result === "string" ? { text: result, isError: false } : result;
    },
  };
}

/** Models send null for a field that they mean to leave out. */
function withoutNulls(input: unknown): unknown {
  if (typeof input !== "object" || input === null) return input;
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
}

/** Text for the operating system, which would take a NUL for its end. */
export const systemText = z.string().refine((s) => !s.includes("\0"), toolTexts.call.nulCharacter);

/** Models sometimes quote a number or a boolean. */
const unquote = (value: unknown) =>
  typeof value === "string" && /^(0|[1-9]\d*|true|false)$/.test(value) ? JSON.parse(value) : value;

export const optionalCount = (description: string) =>
  z.preprocess(unquote, z.int().min(0)).optional().describe(description);

export const optionalFlag = (description: string) =>
  z.preprocess(unquote, z.boolean()).optional().describe(description);
