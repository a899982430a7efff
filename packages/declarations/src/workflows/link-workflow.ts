// Once every file is loaded, the names in a workflow are looked up, and its capabilities are written out.

import type {
  Action,
  Connection,
  Executor,
  Script,
  Transition,
  Workflow,
  WorkflowGuard,
} from "../domain/workflow.js";
import { error, type Problem, quoted, warning } from "../problems/problem.js";
import { lookUp, namespaceOf } from "../rules/subjects.js";
import type { ParsedCapability } from "./parse-capabilities.js";
import type { ParsedWorkflow } from "./parse-workflows.js";
import type { Findings, Reference } from "./reader.js";

/** All that can be named, by full id. */
export interface Names {
  rules: ReadonlyMap<string, unknown>;
  workflows: ReadonlyMap<string, unknown>;
  scripts: ReadonlyMap<string, Script>;
  connections: ReadonlyMap<string, Connection>;
  capabilities: ReadonlyMap<string, ParsedCapability>;
}

export const PROXY = "proxy_default";

/** Limits the expansion of capabilities that use each other. */
const MOST_CAPABILITY_USES = 10_000;

const PLACES = {
  rule: "rules",
  script: "scripts",
  workflow: "workflows",
  capability: "capabilities",
  cli: "connections",
  mcp: "connections",
  rest: "connections",
} as const;

type Name = Pick<Reference, "to" | "name" | "or">;

/** The full id that a name means in the definition `owner`: first in its namespace, then as written. */
function idOf(names: Names, owner: string, { to, name, or = [] }: Name): string | undefined {
  const namespace = namespaceOf(owner);
  const place = PLACES[to];
  const id = [...or, name]
    .flatMap((it) => (namespace ? [`${namespace}/${it}`, it] : it))
    .find((it) => names[place].has(it));
  if (place !== "connections") return id;
  return lookUp(names.connections, name, namespace)?.kind === to ? id : undefined;
}

function lackOf({ to, name }: Name): string {
  if (PLACES[to] !== "connections") return `the ${to} ${quoted(name)}`;
  return `${to === "mcp" ? "an" : "a"} ${to} connection named ${quoted(name)}`;
}

/** An unknown rule is an error. Any other unknown name only keeps the workflow from starting. */
export function unknownNames(names: Names, owner: string, { references }: Findings): Problem[] {
  const unknown = references.filter((reference) => !idOf(names, owner, reference));
  return unknown.flatMap((reference) => {
    const { to, name } = reference;
    const place = to === "rule" ? "skills" : PLACES[to];
    const remedy = `Declare it under "${place}", or list the repository that has it under "repos".`;
    if (to === "rule")
      return error("UNKNOWN_SUBJECT", reference, `There is no rule ${quoted(name)}.`, remedy);
    if (unknown.find((it) => it.to === to && it.name === name) !== reference) return [];
    const code = place === "connections" ? "UNKNOWN_CONNECTION" : `UNKNOWN_${to.toUpperCase()}`;
    const msg = `This workflow cannot be started without ${lackOf(reference)}.`;
    return warning(code, reference, msg, remedy);
  });
}

/**
 * Gives a workflow its full id and full names, with the connections and scripts that it uses. `onFault` is called
 * for each fault that keeps it from starting and has no single position in a file.
 */
export function linkWorkflow(
  names: Names,
  id: string,
  parsed: ParsedWorkflow,
  onFault = (_feature: string) => {},
): Workflow {
  const linker = new Linker(names, onFault);
  linker.include(id, parsed);
  const { workflow } = parsed;
  const menu = (skills: string[]) => skills.map((name) => linker.full(id, { to: "rule", name }));
  const link = (transition: Transition): Transition => ({
    ...transition,
    ...linker.action([id], transition),
    skills: menu(transition.skills),
    branches: transition.branches.map((it) => ({ ...it, when: linker.guard(id, it.when) })),
  });
  const states = workflow.states.map((state) => ({
    ...state,
    skills: menu(state.skills),
    onEnter: state.onEnter && link(state.onEnter),
    transitions: state.transitions.map(link),
  }));
  return { ...workflow, id, skills: menu(workflow.skills), states, ...linker.used };
}

/** The built-in workflow whose moves are the exposed capabilities. Each writes its output to `result`. */
export function proxyWorkflow(exposed: ParsedCapability[]): ParsedWorkflow {
  const transitions = [...new Map(exposed.map((it) => [it.name, it])).values()].map(
    ({ name, action }): Transition => ({
      ...action,
      name,
      target: "ready",
      actor: "agent",
      skills: [],
      output: [{ key: "result", value: { path: ["output"] } }],
      branches: [],
    }),
  );
  const workflow: Workflow = {
    id: PROXY,
    description: "Calls the capabilities that are exposed. It never ends.",
    initialState: "ready",
    initialContext: {},
    blackboard: {},
    skills: [],
    maxChainDepth: 0,
    states: [{ name: "ready", skills: [], transitions }],
    connections: [],
    unsupported: [],
  };
  const references = exposed.flatMap((it) => it.references);
  return {
    workflow,
    references,
    schemas: [],
    unsupported: exposed.flatMap((it) => it.unsupported),
  };
}

/** The definition whose names are being looked up, followed by the definitions that led to it. */
type Owners = [string, ...string[]];

/** Links one workflow, and collects what that uses. */
class Linker {
  readonly #unsupported = new Set<string>();
  readonly #connections = new Map<string, Connection>();
  readonly #scripts = new Set<Script>();
  readonly #children = new Set<string>();
  #capabilityUses = 0;

  constructor(
    private readonly names: Names,
    private readonly onFault: (feature: string) => void,
  ) {}

  get used() {
    return {
      connections: [...this.#connections].map(([name, connection]) => ({ ...connection, name })),
      scripts: [...this.#scripts],
      children: [...this.#children],
      unsupported: [...this.#unsupported],
    };
  }

  include(owner: string, { references, unsupported }: Findings): void {
    for (const feature of unsupported) this.#unsupported.add(feature);
    for (const reference of references) {
      const id = idOf(this.names, owner, reference);
      const place = PLACES[reference.to];
      if (id === undefined) this.#unsupported.add(lackOf(reference));
      else if (place === "workflows") this.#children.add(id);
      else if (place === "scripts") this.#scripts.add(this.names.scripts.get(id) as Script);
      else if (place === "connections")
        this.#connections.set(id, this.names.connections.get(id) as Connection);
    }
  }

  full(owner: string, name: Name): string {
    return idOf(this.names, owner, name) ?? name.name;
  }

  guard(owner: string, guard: WorkflowGuard): WorkflowGuard {
    if (!("subject" in guard)) return guard;
    const to = guard.kind === "script_acknowledged" ? "script" : "rule";
    return { ...guard, subject: this.full(owner, { to, name: guard.subject }) };
  }

  /** The guards and schemas of the capabilities that it uses come before its own, and all must pass. */
  action(owners: Owners, { inputSchema, guards, executor }: Action): Action {
    const used: Action[] = [];
    const linked = this.#executor(owners, executor, used);
    const schemas = [...used.map((it) => it.inputSchema), inputSchema].filter(
      (it) => it !== undefined,
    );
    return {
      inputSchema: schemas.length > 1 ? { type: "object", allOf: schemas } : schemas[0],
      guards: [
        ...used.flatMap((it) => it.guards),
        ...guards.map((it) => this.guard(owners[0], it)),
      ],
      executor: linked,
    };
  }

  #executor(owners: Owners, executor: Executor, used: Action[]): Executor {
    const full = (to: Name["to"], name: string, or?: string[]) =>
      this.full(owners[0], { to, name, or });
    switch (executor.kind) {
      case "cli":
      case "mcp":
      case "rest": {
        const { kind, connection } = executor;
        return connection ? { ...executor, connection: full(kind, connection) } : executor;
      }
      case "script":
        return { ...executor, subject: full("script", executor.subject) };
      case "workflow": {
        const { preferred, ...child } = executor;
        return { ...child, definitionId: full("workflow", child.definitionId, preferred) };
      }
      case "parallel": {
        const branch = (each: Executor) => {
          const linked = this.#executor(owners, each, used);
          if (linked.kind === "parallel")
            this.#fault('a child workflow for its "parallel" inside a "parallel"');
          return linked;
        };
        const { branches } = executor;
        if (Array.isArray(branches)) return { ...executor, branches: branches.map(branch) };
        return { ...executor, branches: { ...branches, do: branch(branches.do) } };
      }
      case "capability": {
        const action = this.#capability(owners, full("capability", executor.id));
        if (!action) return { kind: "noop" };
        used.push(action);
        const { reliability = action.executor.reliability, evidence = action.executor.evidence } =
          executor;
        return { ...action.executor, reliability, evidence };
      }
      default:
        return executor;
    }
  }

  #fault(feature: string): void {
    if (!this.#unsupported.has(feature)) this.onFault(feature);
    this.#unsupported.add(feature);
  }

  #capability(owners: Owners, id: string): Action | undefined {
    const capability = this.names.capabilities.get(id);
    if (!capability) return undefined;
    if (owners.slice(0, -1).includes(id) || ++this.#capabilityUses > MOST_CAPABILITY_USES) {
      this.#fault(`an end to what the capability ${quoted(id)} wraps`);
      return undefined;
    }
    this.include(id, capability);
    return this.action([id, ...owners], capability.action);
  }
}
