import { z } from "zod";

const mapping = z.record(z.string(), z.unknown());
const jsonSchema = z.union([mapping, z.boolean()]);
const subjects = z.array(z.string()).nullish();
const timeoutMs = z.int().min(1, "Write 1 or more.").max(86_400_000, "The limit is one day.");

/** A guard or an executor. Its other keys are checked once its kind is known to be one of ours. */
export const kindSchema = z.object({ kind: z.string() });

export const workflowSchema = z.object({
  description: z.string().nullish(),
  initialState: z.string(),
  initialContext: mapping.nullish(),
  inputSchema: jsonSchema.nullish(),
  blackboard: z.union([z.record(z.string(), jsonSchema.nullable()), z.array(z.string())]).nullish(),
  skills: subjects,
  maxChainDepth: z.int().min(0, "Write 0 or more.").max(1000, "The limit is 1000.").nullish(),
  states: mapping,
});

export const stateSchema = z.object({
  goal: z.string().nullish(),
  guidance: z.string().nullish(),
  terminal: z.boolean().nullish(),
  outcome: z.enum(["success", "failure"]).nullish(),
  skills: subjects,
  transitions: mapping.nullish(),
});

export const transitionSchema = z.object({
  target: z.string(),
  actor: z.enum(["agent", "human", "deterministic"]).nullish(),
  inputSchema: jsonSchema.nullish(),
  skills: subjects,
  guards: z.array(z.unknown()).nullish(),
  executor: mapping.nullish(),
  output: mapping.nullish(),
  branches: z.array(z.object({ when: mapping, target: z.string() })).nullish(),
});

export const acknowledgedSchema = z.object({ subject: z.string() });
export const exprSchema = z.object({ expr: z.string() });

export const operandsSchema = z.array(z.unknown()).min(1, "List at least one operand.");

export const cliSchema = z.object({
  connection: z.string(),
  args: z.array(z.string()).nullish(),
  treatNonZeroAsFailure: z.boolean().nullish(),
});
export const personaSchema = z.object({ to: z.string(), message: z.string() });

export const cliConnectionSchema = z.object({
  command: z.string().min(1, "Name a program."),
  args: z.array(z.string()).nullish(),
  env: z.record(z.string(), z.string()).nullish(),
  workingDirectory: z.string().nullish(),
  timeoutMs: timeoutMs.nullish(),
});

export const workflowsSchema = z.object({ workflows: mapping.nullish() });
export const connectionsSchema = z.object({ connections: mapping.nullish() });
