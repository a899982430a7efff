import type { Comparison, WorkflowGuard } from "@troupe/declarations";
import { unacknowledged } from "@troupe/registry";
import { type Definition, readingFor } from "./definition.js";
import type { Instance } from "./instance.js";
import { type Refusal, Refused } from "./refusal.js";
import { asNull, equal, evaluate, pathText, type Scope, valueAt } from "./scope.js";

const LONGEST_VALUE = 80;

export const UNSET_SLOT = "GUARD_UNSET_SLOT";

/** Why the guard does not hold, and what would satisfy it. Nothing, if it holds. */
export function guardFailure(
  guard: WorkflowGuard,
  definition: Definition,
  instance: Instance,
  scope: Scope,
): Refusal | undefined {
  const rejected = (message: string) => ({ code: "GUARD_REJECTED", message });
  if (guard.kind === "expr") {
    const unset = definition.isStrict && unsetSlot(guard, scope);
    return unset || (isTrue(guard, scope) ? undefined : rejected(falseComparison(guard, scope)));
  }
  if (guard.kind === "evidence") {
    const lacking = guard.requires.flatMap(({ kind, count }) => {
      const recorded = Number(valueAt(instance.evidence, [kind]) ?? 0);
      return recorded < count ? `${kind} (${recorded} of ${count})` : [];
    });
    if (lacking.length === 0) return undefined;
    return rejected(
      `Evidence is missing: ${lacking.join(", ")}. Take a transition that records it.`,
    );
  }
  const required = readingFor(definition, guard);
  if (!required || unacknowledged([required], instance.readings).length === 0) return undefined;
  const { subject } = required;
  const what = guard.kind === "script_acknowledged" ? "script" : "rule";
  const call = JSON.stringify({ subject, workflowId: instance.id });
  return rejected(
    `The ${what} ${subject} has not been read for this instance. Call praxec_query ${call}, ` +
      `or run \`nxs workflow read ${instance.id} ${subject}\`, and submit again.`,
  );
}

/**
 * Whether all guards hold, in order. A guard that reads an unset key throws, so that no other path is taken instead.
 */
export function holds(
  guards: WorkflowGuard[],
  definition: Definition,
  instance: Instance,
  scope: Scope,
): boolean {
  return guards.every((guard) => {
    const failure = guardFailure(guard, definition, instance, scope);
    if (failure?.code === UNSET_SLOT) throw new Refused(failure.code, failure.message);
    return !failure;
  });
}

/** Whether a `where` keeps an element. As in a guard, reading a context key that was never written throws. */
export function isKept(where: Comparison, scope: Scope): boolean {
  const unset = unsetSlot(where, scope);
  if (unset) throw new Refused(unset.code, unset.message);
  return isTrue(where, scope);
}

/**
 * A refusal if the comparison reads a context key that was never written. A missing field inside a key's
 * value counts as null, unless a `!=` would hold only because of that.
 */
function unsetSlot(comparison: Comparison, scope: Scope): Refusal | undefined {
  const { text, left, comparator, right } = comparison;
  const depth = comparator === "!=" && isTrue(comparison, scope) ? undefined : 2;
  const unset = [left, right]
    .flatMap((operand) => ("path" in operand ? [operand.path.slice(0, depth)] : []))
    .find((path) => path[0] === "context" && valueAt(scope, path) === undefined);
  if (!unset) return undefined;
  const message = `The guard \`${text}\` reads ${pathText(unset)}, which was never written. Write it first, or give it a value in initialContext.`;
  return { code: UNSET_SLOT, message };
}

function isTrue({ left, comparator, right }: Comparison, scope: Scope): boolean {
  const a = evaluate(left, scope, asNull);
  const b = evaluate(right, scope, asNull);
  const areTexts = typeof a === "string" && typeof b === "string";
  const areNumbers = typeof a === "number" && typeof b === "number";
  const areOrdered = areTexts || areNumbers;
  switch (comparator) {
    case "==":
      return equal(a, b);
    case "!=":
      return !equal(a, b);
    case "<":
      return areOrdered && a < b;
    case "<=":
      return areOrdered && a <= b;
    case ">":
      return areOrdered && a > b;
    case ">=":
      return areOrdered && a >= b;
    case "starts_with":
      return areTexts && a.startsWith(b);
    case "contains":
      return Array.isArray(a) ? a.some((item) => equal(item, b)) : areTexts && a.includes(b);
  }
}

function falseComparison({ text, left, right }: Comparison, scope: Scope): string {
  const values = [left, right].flatMap((operand) => {
    if (!("path" in operand)) return [];
    const value = JSON.stringify(evaluate(operand, scope, asNull));
    const shown = value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value;
    return [`${pathText(operand.path)} is ${shown}`];
  });
  return `The guard \`${text}\` does not hold${values.length > 0 ? ": " : ""}${values.join(" and ")}.`;
}
