import { oneLine } from "@troupe/core";
import type { Transition } from "@troupe/declarations";
import { actorOf, type Definition, movesOf, transitionOf } from "./definition.js";
import { guardFailure, holds, UNSET_SLOT } from "./guards.js";
import type { Author, Instance, Values } from "./instance.js";
import { type Refusal, Refused, refusalOf } from "./refusal.js";
import { asText, equal, scopeOf, valueAt } from "./scope.js";
import { childrenOf } from "./steps.js";

export function checkVersion({ version }: Instance, expected: number): void {
  if (version === expected) return;
  const message = `The instance is at version ${version}, not ${expected}. Look at its state and links again.`;
  throw new Refused("STALE_WORKFLOW_VERSION", message);
}

export function checkIdle(instance: Instance): void {
  if (!instance.execution) return;
  const [child] = childrenOf(instance);
  const remedy = child
    ? `It waits for ${child}: move that on.`
    : "Look at the instance again later.";
  const message = `The executor of "${instance.execution.transition}" has not ended. ${remedy}`;
  throw new Refused("EXECUTOR_RUNNING", message);
}

export function checkActor(
  definition: Definition,
  instance: Instance,
  transition: Transition,
  by: Author,
): void {
  if (by.kind === "person" || actorOf(definition, instance, transition) !== "human") return;
  const { name } = transition;
  const message = `"${name}" is a person's to submit. Ask one to run \`nxs workflow submit ${instance.id} ${name}\`.`;
  throw new Refused("ACTOR_MISMATCH", message);
}

/** What may be chosen, if the transition offers a choice. */
export function optionsOf(definition: Definition, instance: Instance, { choices }: Transition) {
  const list = choices && valueAt(scopeOf(definition, instance), choices.from);
  if (!choices || !Array.isArray(list)) return [];
  return list.flatMap((element) => {
    const value = valueAt(element, choices.value) ?? null;
    const title = (choices.title && valueAt(element, choices.title)) ?? value;
    return value === null ? [] : [{ value, title: asText(title) }];
  });
}

export function checkChoice(
  definition: Definition,
  instance: Instance,
  transition: Transition,
  args: Values,
): void {
  if (!transition.choices) return;
  const { field } = transition.choices;
  const values = optionsOf(definition, instance, transition).map(({ value }) => value);
  if (values.some((value) => equal(value, valueAt(args, [field])))) return;
  const offered = oneLine(values.map((value) => JSON.stringify(value)).join(", "), 500) || "none";
  throw new Refused(
    "CHOICE_MISMATCH",
    `arguments.${field} must be one of the choices: ${offered}.`,
  );
}

/**
 * A deterministic transition may be submitted as a retry, but not while another is due. Only a person may
 * skip a due transition that has halted the instance.
 */
export function checkGuards(
  definition: Definition,
  instance: Instance,
  transition: Transition,
  args: Values,
  by: Author,
): void {
  const scope = scopeOf(definition, instance, args);
  const [first, ...rest] = transition.guards.flatMap(
    (guard) => guardFailure(guard, definition, instance, scope) ?? [],
  );
  if (first) {
    const reasons = [first, ...rest.filter(({ code }) => code !== UNSET_SLOT)];
    throw new Refused(first.code, reasons.map(({ message }) => message).join(" "));
  }
  if (transition.actor !== "deterministic") return;
  const { due, refusal } = firstToHold(definition, instance);
  if (due === undefined || due === transition) return;
  const hasFailed =
    instance.haltedAt === due.name && instance.halt?.code !== "CHAIN_DEPTH_EXCEEDED";
  if (hasFailed && by.kind === "person") return;
  if (refusal) throw new Refused(refusal.code, refusal.message);
  const message = `"${due.name}" comes before "${transition.name}", and its guards hold. Submit that one.`;
  throw new Refused("GUARD_REJECTED", message);
}

/** `refusal` is set if the guards of `due` could not be evaluated. */
interface Due {
  due?: Transition;
  refusal?: Refusal;
}

/** The transition that fires by itself. None does where an agent or a person has a move. */
export function dueTransition(definition: Definition, instance: Instance): Due {
  const isAutomatic = movesOf(definition, instance).every(({ actor }) => actor === "deterministic");
  return isAutomatic ? firstToHold(definition, instance) : {};
}

/** Of the deterministic transitions, one without guards is the fallback, wherever it is written. */
function firstToHold(definition: Definition, instance: Instance): Due {
  const scope = scopeOf(definition, instance);
  const moves = movesOf(definition, instance).filter(({ actor }) => actor === "deterministic");
  for (const due of moves.filter(({ guards }) => guards.length > 0)) {
    let isDue = false;
    const refusal = refusalOf(() => {
      isDue = holds(due.guards, definition, instance, scope);
    });
    if (isDue || refusal) return { due, refusal };
  }
  return { due: moves.find(({ guards }) => guards.length === 0) };
}

/** Every reason why the transition would be refused now. Guards are evaluated with no arguments. */
export function explain(
  definition: Definition,
  instance: Instance,
  name: string,
  by: Author,
): Refusal[] {
  const find = () => transitionOf(definition, instance, name);
  const unknown = refusalOf(find);
  if (unknown) return [unknown];
  const checks = [
    () => checkIdle(instance),
    () => checkActor(definition, instance, find(), by),
    () => checkGuards(definition, instance, find(), {}, by),
  ];
  return checks.flatMap((check) => refusalOf(check) ?? []);
}
