// A workflow's contracts: for its input, for each key of its context, and for its outputs and outcomes.

import {
  type JsonSchema,
  parsePath,
  type Transition,
  type Workflow,
  type WorkflowState,
} from "@troupe/declarations";
import type { Definition } from "./definition.js";
import { guardFailure } from "./guards.js";
import type { Failure, Instance, Values } from "./instance.js";
import { refusalOf } from "./refusal.js";
import { asNull, evaluate, type Scope, scopeOf, valueAt } from "./scope.js";
import {
  checkExact,
  checkSize,
  MAX_CONTEXT_BYTES,
  MAX_INPUT_BYTES,
  validated,
} from "./validation.js";

const TYPE_ERROR = "BLACKBOARD_TYPE_ERROR";
export const ARGUMENTS = { name: "arguments", code: "INPUT_SCHEMA_VIOLATION" };

/**
 * The input with its defaults, if it fits the schema. A parent can omit a value only through a path that
 * resolves to null, so a child accepts null for any input that is not required.
 */
export function inputFor(workflow: Workflow, given: Values, isChild: boolean): Values {
  const { childInputSchema, defaults = {} } = workflow;
  const inputSchema = (isChild && childInputSchema) || workflow.inputSchema;
  const place = { ...ARGUMENTS, name: "input" };
  checkSize(given, "The input", MAX_INPUT_BYTES);
  checkExact(given, place);
  const filled = Object.entries(defaults).filter(
    ([name]) => (valueAt(given, [name]) ?? null) === null,
  );
  const input = { ...given, ...Object.fromEntries(filled) };
  const required = [valueAt(inputSchema, ["required"])].flat();
  const checked = Object.entries(input).filter(
    ([name, value]) => !isChild || value !== null || required.includes(name),
  );
  return { ...input, ...validated(Object.fromEntries(checked), inputSchema, place) };
}

/** The input, overlaid with `initialContext`, whose values may be paths into the input or `$.run.repo_root`. */
export function firstContext({ workflow, root }: Definition, input: Values): Values {
  const scope = { workflow: { input }, run: { repo_root: root } };
  const initial = Object.entries(workflow.initialContext).map(([key, value]) => {
    const path = typeof value === "string" ? parsePath(value) : undefined;
    const isKnown = path && (path[0] === "run" || (path[0] === "workflow" && path[1] === "input"));
    return [key, isKnown ? (valueAt(scope, path) ?? null) : value];
  });
  return { ...input, ...Object.fromEntries(initial) };
}

/** A transition's writes, which override a child's returned values. Every output reads the context from before them. */
export function writesOf(
  { workflow, isStrict }: Definition,
  { output, executor }: Transition,
  scope: Scope,
): Values {
  const bound = executor.kind === "workflow" ? Object.entries(executor.outputs ?? {}) : [];
  const writes: Values = Object.fromEntries([
    ...bound.map(([key, childKey]) => [key, valueAt(scope.output, [childKey]) ?? null]),
    ...output.map(({ key, value }) => [key, evaluate(value, scope, asNull, `context.${key}`)]),
  ]);
  if (Object.keys(writes).length === 0) return writes;
  checkSize({ ...scope.context, ...writes }, "The context", MAX_CONTEXT_BYTES);
  if (isStrict) checkExact(writes, { name: "context", code: TYPE_ERROR });
  for (const [key, schema] of Object.entries(workflow.blackboard)) {
    if (!Object.hasOwn(writes, key)) continue;
    validated(writes[key], schema, { name: `context.${key}`, code: TYPE_ERROR });
  }
  return writes;
}

/** The default values for the declared outputs that have no value. */
export function missingOutputs({ outputs = {} }: Workflow, { context }: Instance): Values {
  const missing = Object.entries(outputs)
    .filter(([key]) => (valueAt(context, [key]) ?? null) === null)
    .map(([key, schema]) => [key, standInFor(schema)]);
  return Object.fromEntries(missing.filter(([, value]) => value !== undefined));
}

function standInFor(schema: JsonSchema): unknown {
  if (typeof schema === "boolean") return undefined;
  if (schema.default !== undefined) return schema.default;
  const types = [schema.type].flat();
  return types.includes("array") ? [] : types.includes("object") ? {} : undefined;
}

/** Why an instance that has reached a successful end has failed all the same, if it has. */
export function brokenPromise(
  definition: Definition,
  state: WorkflowState,
  instance: Instance,
): Failure | undefined {
  const { outputs = {}, outcomes = [] } = definition.workflow;
  const misfit = refusalOf(() => {
    for (const [key, schema] of Object.entries(outputs)) {
      const place = { name: `The output ${key}`, code: TYPE_ERROR };
      validated(valueAt(instance.context, [key]) ?? null, schema, place);
    }
  });
  if (misfit) return { reason: "output_mismatch", message: misfit.message };

  const scope = scopeOf(definition, instance);
  const unmet = (state.checksOutcomes ? outcomes : []).flatMap(({ id, statement, check }) => {
    const why = guardFailure({ kind: "expr", ...check }, definition, instance, scope);
    return why ? [`The outcome ${id} is not met.`, statement, why.message].filter(Boolean) : [];
  });
  return unmet.length > 0 ? { reason: "guard_unmet", message: unmet.join(" ") } : undefined;
}
