import type { Transition } from "@troupe/declarations";
import { optionsOf } from "./checks.js";
import { actorOf, type Definition, hasEnded, movesOf, readingFor, stateOf } from "./definition.js";
import type { Instance, Values } from "./instance.js";
import { fillIn, pathText, scopeOf, valueAt } from "./scope.js";
import { childrenOf } from "./steps.js";

/**
 * An instance as its callers see it: its state, the rules to read and the available transitions.
 */
export function present(definition: Definition, instance: Instance) {
  const { id, definitionId, version, execution, halt, failure } = instance;
  const state = stateOf(definition, instance.state);
  const scope = scopeOf(definition, instance);
  const fill = (text?: string) => (text === undefined ? null : fillIn(text, scope));
  return {
    workflow: { id, definitionId, state: state.name, version },
    result: {
      status: statusOf(definition, instance),
      ...failure,
      ...(execution && {
        executing: { transition: execution.transition, thread: execution.thread },
      }),
      ...(halt && !execution && { halted: halt }),
    },
    context: contextOf(instance),
    guidance: {
      goal: fill(state.goal),
      instructions: fill(state.guidance),
      refs: refs(definition, [...definition.workflow.skills, ...state.skills]),
    },
    links: execution
      ? []
      : movesOf(definition, instance).map((transition) => link(definition, instance, transition)),
  };
}

function statusOf(
  definition: Definition,
  instance: Instance,
): "running" | "waiting" | "succeeded" | "failed" {
  if (hasEnded(definition, instance)) {
    const { outcome } = stateOf(definition, instance.state);
    return outcome === "success" && !instance.failure ? "succeeded" : "failed";
  }
  const needsPerson = movesOf(definition, instance).every(
    (move) => actorOf(definition, instance, move) === "human",
  );
  return instance.execution || needsPerson ? "waiting" : "running";
}

function contextOf(instance: Instance): Values {
  const { context, execution } = instance;
  const [child] = childrenOf(instance);
  if (!child) return context;
  const wait = { child_workflow_id: child, transition: execution?.transition };
  return { ...context, _subworkflow_wait: wait };
}

/** A rule that guards the transition is offered on its link, whether or not `skills` lists it. */
function link(definition: Definition, instance: Instance, transition: Transition) {
  const { name, inputSchema, skills, guards, presents, choices } = transition;
  const required = guards.flatMap((guard) => readingFor(definition, guard)?.subject ?? []);
  const scope = scopeOf(definition, instance);
  const shown = presents?.map((path) => [pathText(path), valueAt(scope, path) ?? null] as const);
  return {
    rel: name,
    method: "praxec.command" as const,
    actor: actorOf(definition, instance, transition),
    args: { workflowId: instance.id, expectedVersion: instance.version, transition: name },
    inputSchema: inputSchema ?? { type: "object" },
    guidance: { refs: refs(definition, [...skills, ...required]) },
    ...(shown && { presents: Object.fromEntries(shown) }),
    ...(choices && {
      choices: { field: choices.field, options: optionsOf(definition, instance, transition) },
    }),
  };
}

function refs({ rules }: Definition, subjects: string[]) {
  return [...new Set(subjects)]
    .flatMap((name) => rules.find((rule) => rule.subject === name) ?? [])
    .map(({ verb, subject, hash }) => ({ verb, subject, hash }));
}
