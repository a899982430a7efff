import type { Executor, Transition, Workflow, WorkflowGuard } from "@troupe/declarations";

/** The workflow as a Mermaid state diagram. */
export function diagramOf({ initialState, states, timeout }: Workflow): string {
  const node = (name: string) => `s${states.findIndex((state) => state.name === name)}`;
  const edge = (from: string, to: string, words: string[]) =>
    `${node(from)} --> ${node(to)}: ${escaped(words.join(" "))}`;
  const declared = states.map(({ name, outcome, onEnter }) => {
    const label = [
      name,
      ...(outcome === "failure" ? ["(failure)"] : []),
      ...(onEnter ? ["on entry", ...actionOf(onEnter.executor)] : []),
      ...(name === timeout?.target ? ["(after the time-out)"] : []),
    ];
    return `state "${escaped(label.join(" "))}" as ${node(name)}`;
  });
  const edges = states.flatMap(({ name, outcome, transitions }) => [
    ...transitions.flatMap((it) => [
      ...it.branches.map(({ when, target }) =>
        edge(name, target, [...labelOf(it), "when", conditionOf(when)]),
      ),
      edge(name, it.target, labelOf(it)),
    ]),
    ...(outcome ? [`${node(name)} --> [*]`] : []),
  ]);
  const lines = [...declared, `[*] --> ${node(initialState)}`, ...edges];
  return ["stateDiagram-v2", ...lines.map((line) => `  ${line}`)].join("\n");
}

function labelOf({ name, actor, guards, executor }: Transition): string[] {
  return [
    name,
    ...(actor === "agent" ? [] : [`(${actor})`]),
    ...guards.flatMap((guard, index) => [index === 0 ? "if" : "and", conditionOf(guard)]),
    ...actionOf(executor),
  ];
}

function conditionOf(guard: WorkflowGuard): string {
  if (guard.kind === "expr") return guard.text.replaceAll("$.context.", "");
  if (guard.kind !== "evidence") return `read ${guard.subject}`;
  return `evidence of ${guard.requires.map(({ kind }) => kind).join(", ")}`;
}

function actionOf(executor: Executor): string[] {
  switch (executor.kind) {
    case "noop":
    case "human":
      return [];
    case "cli":
      return ["/", executor.command ?? executor.connection ?? ""];
    case "script":
      return ["/ script", executor.subject];
    case "workflow":
      return ["/ workflow", executor.definitionId];
    case "mcp":
      return ["/", executor.connection, executor.tool];
    case "rest":
      return ["/", executor.connection, executor.method];
    default:
      return ["/", executor.kind];
  }
}

/**
 * Whatever could mean something to Mermaid is written as an entity. So is the space of its `direction LR`,
 * and a blank label, which it refuses.
 */
function escaped(text: string): string {
  if (text.trim() === "") return "#160;";
  return text.replace(
    /[^\p{L}\p{N} _.,'()/=!-]|(?<=direction) /giu,
    (character) => `#${character.codePointAt(0)};`,
  );
}
