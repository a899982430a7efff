import { z } from "zod";
import { LIFECYCLES } from "../domain/rule.js";
import { PASSING_FAULTS } from "../domain/workflow.js";

const mapping = z.record(z.string(), z.unknown());
const texts = z.record(z.string(), z.string());
const jsonSchema = z.union([mapping, z.boolean()]);
const schemas = z.record(z.string(), jsonSchema.nullable());
const names = z.array(z.string()).nullish();
const list = z.array(z.unknown());
const positive = z.int().min(1, "Write 1 or more.");
const delayMs = z.int().min(0, "Write 0 or more.").max(86_400_000, "The limit is one day.");
const timeoutMs = positive.max(86_400_000, "The limit is one day.");
const program = z.string().min(1, "Name a program.");

/** A guard or an executor. Its other keys are checked once its kind is known to be one of ours. */
export const kindSchema = z.object({ kind: z.string() });

export const contractSchema = z.object({ inputs: schemas.nullish(), outputs: schemas.nullish() });

const stackSchema = z.object({
  project: z.string().nullish(),
  primary_framework: z.string().nullish(),
  language: z.string().nullish(),
});

export const workflowSchema = contractSchema.extend({
  description: z.string().nullish(),
  initialState: z.string(),
  initialContext: mapping.nullish(),
  inputSchema: jsonSchema.nullish(),
  snippet: mapping.nullish(),
  outcomes: list.nullish(),
  blackboard: z.union([schemas, z.array(z.string())]).nullish(),
  skills: names,
  stack: z.union([z.string(), stackSchema]).nullish(),
  maxChainDepth: z.int().min(0, "Write 0 or more.").max(1000, "The limit is 1000.").nullish(),
  timeoutMs: positive.nullish(),
  onTimeout: mapping.nullish(),
  states: mapping,
});

export const outcomeSchema = z.object({
  id: z.string(),
  statement: z.string().nullish(),
  check: z.string(),
});
export const onTimeoutSchema = z.object({ target: z.string() });

export const stateSchema = z.object({
  goal: z.string().nullish(),
  guidance: z.string().nullish(),
  terminal: z.boolean().nullish(),
  outcome: z.enum(["success", "failure"]).nullish(),
  skills: names,
  onEnter: mapping.nullish(),
  transitions: mapping.nullish(),
});

export const onEnterSchema = z.object({
  executor: mapping.nullish(),
  output: mapping.nullish(),
  reliability: mapping.nullish(),
});

export const actorSchema = z.enum(["agent", "human", "deterministic"]);

export const transitionSchema = onEnterSchema.extend({
  target: z.string(),
  actor: actorSchema.nullish(),
  inputSchema: jsonSchema.nullish(),
  skills: names,
  guards: list.nullish(),
  hop_slot: z.string().nullish(),
  branches: list.nullish(),
  presents: names,
  choices: mapping.nullish(),
});

export const branchSchema = z.object({ when: mapping, target: z.string() });
export const choicesSchema = z.object({
  field: z.string(),
  from: z.string(),
  value: z.string(),
  title: z.string().nullish(),
});

export const acknowledgedSchema = kindSchema.extend({ subject: z.string() });
export const exprSchema = kindSchema.extend({ expr: z.string() });
export const requiresSchema = kindSchema.extend({
  requires: z
    .array(z.union([z.string(), z.strictObject({ kind: z.string(), count: positive.nullish() })]))
    .min(1, "List at least one kind of evidence."),
});

export const operandsSchema = list.min(1, "List at least one operand.");
export const pickSchema = z.object({ from: z.unknown(), by: z.string(), eq: z.unknown() });

export const reliabilitySchema = z.object({
  timeoutMs: timeoutMs.nullish(),
  retry: mapping.nullish(),
});
export const retrySchema = z.object({
  maxAttempts: positive.max(100, "The limit is 100.").nullish(),
  backoff: z.enum(["none", "fixed", "exponential"]).nullish(),
  initialDelayMs: delayMs.nullish(),
  maxDelayMs: delayMs.nullish(),
  retryOn: z.array(z.enum(PASSING_FAULTS)).nullish(),
});

export const evidenceSchema = kindSchema.extend({
  id: z.string().optional(),
  summary: z.string().optional(),
});

/** The keys of every executor. */
export const executorSchema = z.object({
  kind: z.string().nullish(),
  evidence: mapping.nullish(),
  reliability: mapping.nullish(),
});

const programSchema = executorSchema.extend({
  args: list.nullish(),
  treatNonZeroAsFailure: z.boolean().nullish(),
  workingDirectory: z.string().nullish(),
  env: z.record(z.string().regex(/^[^=\0]+$/, "Leave out the =."), z.unknown()).nullish(),
});
export type DeclaredProgram = z.infer<typeof programSchema>;

export const cliSchema = programSchema.extend({
  connection: z.string().nullish(),
  command: z.union([program, list.min(1, "Name a program.")]).nullish(),
});
export const runScriptSchema = programSchema.extend({ subject: z.string() });
export const personaSchema = executorSchema.extend({ to: z.string(), message: z.string() });
export const useCapabilitySchema = executorSchema.extend({ capability: z.string() });
export const mcpSchema = executorSchema.extend({
  connection: z.string(),
  tool: z.string(),
  map: mapping.nullish(),
  arguments: mapping.nullish(),
});
export const restSchema = executorSchema.extend({
  connection: z.string(),
  method: z
    .string()
    .regex(/^(get|head|post|put|patch|delete|options)$/i, "Write a method, such as GET or POST.")
    .nullish(),
  path: z.string(),
  query: mapping.nullish(),
  headers: mapping.nullish(),
  body: z.unknown().optional(),
});

export const childSchema = executorSchema.extend({
  definitionId: z.string(),
  use: mapping.nullish(),
  input: mapping.nullish(),
  repoRoot: z.string().nullish(),
});
const contextKey = z.string().regex(/^\$\.context\.[^.[\]]+$/, 'Write "$.context.KEY".');
export const useSchema = z.object({
  inputs: mapping.nullish(),
  outputs: z.record(contextKey, z.string()).nullish(),
});

export const parallelSchema = executorSchema.extend({
  branches: z.union([list, mapping]),
  join: z.union([z.enum(["all", "any"]), mapping]).nullish(),
  max_concurrency: positive.nullish(),
  on_branch_failure: z.enum(["bail", "continue"]).nullish(),
  total_timeout_ms: positive.nullish(),
});
export const forEachSchema = z.object({
  for_each: z.string(),
  where: z.string().optional(),
  do: mapping,
});
export const quorumSchema = z.object({
  at_least: positive.optional(),
  percent: z.number().min(0, "Write 0 or more.").max(100, "The limit is 100.").optional(),
});

/** The keys of all kinds of executor together. */
export const EXECUTOR_KEYS = [
  ...[cliSchema, runScriptSchema, personaSchema, useCapabilitySchema],
  ...[mcpSchema, restSchema, childSchema, parallelSchema],
].flatMap(({ shape }) => Object.keys(shape));

const actionSchema = z.object({
  title: z.string().nullish(),
  description: z.string().nullish(),
  tags: names,
  inputSchema: jsonSchema.nullish(),
  executor: mapping.nullish(),
  guards: list.nullish(),
  reliability: mapping.nullish(),
});
export const capabilitySchema = actionSchema.extend({ wraps: z.string().nullish() });
export const exposureSchema = actionSchema.extend({
  capability: z.string().nullish(),
  as: z.string().nullish(),
  name: z.string().nullish(),
});

export const SCRIPT_VERBS = [
  ...["build", "test", "deploy", "format", "lint", "install"],
  ...["verify", "run", "inspect", "search", "fetch", "audit"],
] as const;

export const scriptSchema = z.object({
  verb: z.enum(SCRIPT_VERBS),
  lifecycle: z.enum(LIFECYCLES),
  source: z.string().nullish(),
  hash: z.string().nullish(),
  body: z.string().regex(/\S/, "Write the script's text."),
});

export const cliConnectionSchema = kindSchema.extend({
  command: program,
  args: names,
  env: texts.nullish(),
  workingDirectory: z.string().nullish(),
  timeoutMs: timeoutMs.nullish(),
});

const url = z.string().regex(/^(https?:\/\/|\$\{)/, "Begin it with https:// or http://.");
const mcpConnectionSchema = kindSchema.extend({ idleTimeoutMs: timeoutMs.nullish() });
export const stdioConnectionSchema = mcpConnectionSchema.extend({
  command: program,
  args: names,
  env: texts.nullish(),
});
export const httpConnectionSchema = mcpConnectionSchema.extend({ url, headers: texts.nullish() });
export const restConnectionSchema = kindSchema.extend({ baseUrl: url, headers: texts.nullish() });
