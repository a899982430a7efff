import { nearest } from "@troupe/core";
import type { z } from "zod";
import {
  type JsonSchema,
  VERIFY_OUT,
  type Workflow,
  type WorkflowState,
} from "../domain/workflow.js";
import { asWarning, type Checked, hasErrors, quoted, warning } from "../problems/problem.js";
import { unknownKey } from "../yaml/check.js";
import { isMapping, type Path, type YamlSource } from "../yaml/source.js";
import { parseEntry, parseTransition } from "./parse-transition.js";
import { parseCheck } from "./parse-value.js";
import { type Findings, WorkflowReader } from "./reader.js";
import * as schemas from "./schema.js";

const DEFAULT_CHAIN_DEPTH = 50;

type Declared = z.infer<typeof schemas.workflowSchema>;
type Schemas = Record<string, JsonSchema | null> | null | undefined;

/** A workflow as one file gives it. `linkWorkflow` completes it. */
export interface ParsedWorkflow extends Findings {
  workflow: Workflow;
}

export function parseWorkflow(source: YamlSource, path: Path): Checked<ParsedWorkflow> {
  const reader = new WorkflowReader(source, source.keys([...path, "states"]));
  const declared = reader.checkKeys(schemas.workflowSchema, path);
  const workflow = declared && workflowOf(reader, declared, path);
  const { problems, findings } = reader;
  if (!workflow || hasErrors(problems)) return { problems };
  return { value: { workflow, ...findings }, problems };
}

function workflowOf(reader: WorkflowReader, declared: Declared, path: Path): Workflow {
  const stacks = stacksOf(declared);
  const states = reader.source
    .keys([...path, "states"])
    .flatMap((name) => parseState(reader, [...path, "states", name], stacks) ?? []);
  const verifies = states
    .flatMap(({ transitions }) => transitions)
    .some(({ executor }) => executor.kind === "workflow" && executor.preferred);
  // A blackboard that only lists its keys constrains none of them.
  const slots = Array.isArray(declared.blackboard) ? {} : declared.blackboard;
  return {
    id: String(path.at(-1)),
    description: declared.description?.trim() ?? "",
    initialState: reader.state(declared.initialState, [...path, "initialState"]),
    initialContext: declared.initialContext ?? {},
    ...parseContract(reader, declared, path),
    outcomes: parseOutcomes(reader, path),
    timeout: parseTimeout(reader, declared, path),
    blackboard: {
      ...schemasAt(reader, slots, [...path, "blackboard"]),
      ...(verifies && { verify: { $ref: VERIFY_OUT } }),
    },
    skills: reader.menu(declared.skills, path),
    maxChainDepth: declared.maxChainDepth ?? DEFAULT_CHAIN_DEPTH,
    states,
    connections: [],
    unsupported: [],
  };
}

function stacksOf({ stack }: Declared): string[] {
  if (typeof stack === "string") return [stack];
  return [stack?.project, stack?.primary_framework, stack?.language].flatMap((it) => it ?? []);
}

function parseContract(reader: WorkflowReader, declared: Declared, path: Path) {
  const inSnippet = [...path, "snippet"];
  const snippet = declared.snippet && reader.checkKeys(schemas.contractSchema, inSnippet);
  const properties = {
    ...schemasAt(reader, snippet?.inputs, [...inSnippet, "inputs"]),
    ...schemasAt(reader, declared.inputs, [...path, "inputs"]),
  };
  const inputs = Object.entries({ ...snippet?.inputs, ...declared.inputs });
  const required = inputs.flatMap(([name, it]) => (keyOf(it, "required") === true ? name : []));
  const inputSchema =
    reader.schema(declared.inputSchema, [...path, "inputSchema"]) ??
    (inputs.length > 0 ? { type: "object", properties, required } : undefined);
  const defaults = [...inputs, ...Object.entries(keyOf(inputSchema, "properties") ?? {})]
    .map(([name, schema]) => [name, keyOf(schema, "default")])
    .filter(([, value]) => value !== undefined);
  const outputs = snippet?.outputs
    ? schemasAt(reader, snippet.outputs, [...inSnippet, "outputs"])
    : schemasAt(reader, declared.outputs, [...path, "outputs"]);
  const loose = Object.entries(properties)
    .filter(([name, it]) => !Object.hasOwn(declared.inputs ?? {}, name) && isOnlyAForm(it))
    .map(([name, it]) => [name, { type: [...new Set([keyOf(it, "type"), FORMS].flat())] }]);
  const childInputSchema =
    !declared.inputSchema && loose.length > 0
      ? { type: "object", properties: { ...properties, ...Object.fromEntries(loose) }, required }
      : undefined;
  return { inputSchema, childInputSchema, defaults: Object.fromEntries(defaults), outputs };
}

/** Published flows pass these types to a snippet interchangeably, since a model reads the value. */
const FORMS = ["string", "array", "object"];

/** Whether the schema's type is one of `FORMS`, with no further constraint. */
const isOnlyAForm = (schema: JsonSchema) =>
  [keyOf(schema, "type")].flat().some((type) => FORMS.includes(String(type))) &&
  Object.keys(schema).every((key) => ["type", "default", "title", "description"].includes(key));

const keyOf = (schema: unknown, key: string): unknown =>
  isMapping(schema) ? Reflect.get(schema, key) : undefined;

const ENTRY_KEYS = ["required", "default"];

/** JSON Schema ignores unknown keywords, so a misspelt `required` or `default` would go unnoticed. */
const isMisspelt = (word: string) =>
  !ENTRY_KEYS.includes(word) && nearest(word, ENTRY_KEYS) !== undefined;

/** `required: true` is about the entry, and is no part of its schema. */
function schemasAt(reader: WorkflowReader, declared: Schemas, path: Path) {
  const entries = Object.entries(declared ?? {}).map(([key, entry]): [string, JsonSchema] => {
    const { required, ...rest } = isMapping(entry) ? entry : {};
    for (const word of Object.keys(rest).filter(isMisspelt))
      reader.problems.push(asWarning(unknownKey(reader.source, [...path, key], word, ENTRY_KEYS)));
    const schema = typeof required === "boolean" ? rest : entry;
    return [key, reader.schema(schema, [...path, key]) ?? true];
  });
  return Object.fromEntries(entries);
}

function parseOutcomes(reader: WorkflowReader, owner: Path): Workflow["outcomes"] {
  return reader.source.items([...owner, "outcomes"]).flatMap((at) => {
    const outcome = reader.checkKeys(schemas.outcomeSchema, at);
    const check = outcome && parseCheck(reader, outcome.check, [...at, "check"]);
    return check ? [{ id: outcome.id, statement: outcome.statement?.trim() ?? "", check }] : [];
  });
}

function parseTimeout(reader: WorkflowReader, declared: Declared, owner: Path) {
  const { timeoutMs: ms, onTimeout } = declared;
  const at = [...owner, "onTimeout"];
  const target = onTimeout ? reader.checkKeys(schemas.onTimeoutSchema, at)?.target : undefined;
  if (ms) return { ms, target: target && reader.state(target, [...at, "target"]) };
  if (!onTimeout) return undefined;
  return reader.reportUnsupported('"onTimeout" without "timeoutMs"', at, 'Add "timeoutMs".');
}

/**
 * A state's own `actor`, if Troupe can honour it: either every transition repeats it, or it is `human`, which can
 * only hold a move back. That may still be a mistake, so a warning names the transitions that inherit it.
 */
function actorOf(reader: WorkflowReader, state: Path, moves: Path[]) {
  const actorAt = (owner: Path) => reader.source.value([...owner, "actor"]);
  const actor = schemas.actorSchema.safeParse(actorAt(state)).data;
  const others = moves.filter((move) => actorAt(move) !== actor);
  if (!actor || others.length === 0) return actor;
  if (actor !== "human" || others.some((move) => reader.source.keys(move).includes("actor")))
    return undefined;
  const msg = `This leaves ${others.map((move) => quoted(String(move.at(-1)))).join(", ")} to a person.`;
  const at = reader.source.keyAt([...state, "actor"]);
  reader.problems.push(
    warning("state_actor", at, msg, "Write it on each transition that needs it."),
  );
  return actor;
}

function parseState(reader: WorkflowReader, at: Path, stacks: string[]): WorkflowState | undefined {
  const { source } = reader;
  const moves = source.keys([...at, "transitions"]).map((name) => [...at, "transitions", name]);
  const actor = actorOf(reader, at, moves);
  const declared = reader.checkKeys(schemas.stateSchema, at, { harmless: actor ? ["actor"] : [] });
  if (!declared) return undefined;
  if (!declared.terminal === (moves.length === 0)) {
    const [msg, remedy] = declared.terminal
      ? [
          "The workflow ends here, so these transitions are never offered.",
          'Remove them, or "terminal".',
        ]
      : [
          "An instance that gets here can neither move nor end.",
          'Add "terminal: true", or transitions.',
        ];
    reader.problems.push(warning("dead_end", source.keyAt(at), msg, remedy));
  }
  const transitions = moves.flatMap(
    (move) => parseTransition(reader, move, { stacks, actor }) ?? [],
  );
  return {
    name: String(at.at(-1)),
    goal: declared.goal ?? undefined,
    guidance: declared.guidance ?? undefined,
    outcome: declared.terminal ? (declared.outcome ?? "success") : undefined,
    checksOutcomes: declared.outcome === "success" || undefined,
    onEnter: declared.onEnter ? parseEntry(reader, [...at, "onEnter"]) : undefined,
    skills: reader.menu(declared.skills, at),
    transitions: declared.terminal ? [] : transitions,
  };
}
