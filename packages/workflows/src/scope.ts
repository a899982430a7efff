import { type Operand, parsePath } from "@troupe/declarations";
import type { Instance, Values } from "./instance.js";

/** What `$` stands for in a path. */
export interface Scope {
  arguments: Values;
  context: Values;
  output: Values;
  workflow: Pick<Instance, "id" | "state" | "version" | "input">;
}

export function scopeOf(instance: Instance, args: Values = {}, output: Values = {}): Scope {
  const { id, state, version, input, context } = instance;
  return { arguments: args, context, output, workflow: { id, state, version, input } };
}

/** A path that leads nowhere gives null. */
export function operandValue(operand: Operand, scope: Scope): unknown {
  if ("literal" in operand) return operand.literal;
  return operand.path.reduce<unknown>(child, scope);
}

function child(parent: unknown, key: string): unknown {
  const isThere = typeof parent === "object" && parent !== null && Object.hasOwn(parent, key);
  return (isThere ? Reflect.get(parent, key) : null) ?? null;
}

export const pathText = (path: string[]): string => ["$", ...path].join(".");

export function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Replaces each `{{ $.path }}`, in one pass: braces that a value brings in stay as they are. */
export function fillIn(template: string, scope: Scope): string {
  return template.replace(/\{\{([^{}]*)\}\}/g, (whole, inner: string) => {
    const path = parsePath(inner.trim());
    if (!path) return whole;
    return asText(operandValue({ path }, scope) ?? `(${path.at(-1)}: unset)`);
  });
}
