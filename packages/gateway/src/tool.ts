import { TroupeError } from "@troupe/core";
import type { Workspace } from "@troupe/engine";
import type { z } from "zod";

/** What a tool works on. The signal says that the server is stopping. */
export interface ToolContext {
  workspace: Workspace;
  signal: AbortSignal;
  /** A signal that also aborts when the client cancels the call or disconnects. Use it only for read-only calls. */
  unwanted(): AbortSignal;
  /** Tells the client how the call is getting on, if it has asked for that. */
  progress(message: string): void;
}

export interface Tool {
  name: string;
  description: string;
  schema: z.ZodObject;
  /** A result that has `error` is a refusal. */
  call(args: Record<string, unknown>, context: ToolContext): Promise<object>;
}

/** A null counts as an argument left out, as some clients send one for each that is not used. */
export function parseArguments<T>(schema: z.ZodType<T>, args: Record<string, unknown>): T {
  const given = Object.entries(args).filter(([, value]) => value !== null);
  const { data, error } = schema.safeParse(Object.fromEntries(given));
  if (!error) return data;
  const problems = error.issues.map(({ path, message }) => [...path, message].join(": "));
  throw new TroupeError("validation", "INPUT_SCHEMA_VIOLATION", `${problems.join("; ")}.`);
}

/** Whether the arguments are all of the required ones and nothing but the optional ones besides. */
export function isExactly<T extends object, Key extends keyof T>(
  args: T,
  required: Key[],
  optional: (keyof T)[] = [],
): args is T & Required<Pick<T, Key>> {
  const allowed: PropertyKey[] = [...required, ...optional];
  return (
    required.every((key) => key in args) && Object.keys(args).every((key) => allowed.includes(key))
  );
}

export function ambiguous(args: object, forms: string[]): TroupeError {
  const msg = `{${Object.keys(args).join(", ")}} is not one request. Pass ${forms.join(", or ")}.`;
  return new TroupeError("validation", "AMBIGUOUS_INTENT", msg);
}
