import type { Executor, Transition, WorkflowGuard } from "../domain/workflow.js";
import { quoted } from "../problems/problem.js";
import type { Path } from "../yaml/source.js";
import { parseExecutor, withReliability } from "./parse-executor.js";
import { parseCheck, parseOnlyPath, parseOutput } from "./parse-value.js";
import type { WorkflowReader } from "./reader.js";
import * as schemas from "./schema.js";

const NOOP: Executor = { kind: "noop" };

interface Inherited {
  /** The workflow's stacks, the most specific first. */
  stacks: string[];
  /** The state's actor. */
  actor: Transition["actor"] | undefined;
}

/** An unreadable part is left out and reported, so the workflow fails to load or to start. */
export function parseTransition(
  reader: WorkflowReader,
  path: Path,
  { stacks, actor = "agent" }: Inherited,
): Transition | undefined {
  const declared = reader.checkKeys(schemas.transitionSchema, path, {
    inner: schemas.EXECUTOR_KEYS,
  });
  if (!declared) return undefined;
  const { hop_slot: slot, presents, choices } = declared;
  const own = declared.executor ? parseExecutor(reader, [...path, "executor"]) : undefined;
  if (slot && own) {
    const remedy = "Keep one of the two.";
    reader.reportUnsupported('"hop_slot" beside "executor"', [...path, "hop_slot"], remedy);
  }
  const executor = slot ? parseSlot(reader, slot, [...path, "hop_slot"], stacks) : own;
  return {
    name: String(path.at(-1)),
    target: reader.state(declared.target, [...path, "target"]),
    actor: declared.actor ?? actor,
    inputSchema: reader.schema(declared.inputSchema, [...path, "inputSchema"]),
    skills: reader.menu(declared.skills, path),
    guards: parseGuards(reader, path),
    executor: withReliability(executor ?? NOOP, reader, path),
    output: parseOutputs(reader, declared.output, path),
    branches: reader.source.items([...path, "branches"]).flatMap((at) => {
      const branch = reader.checkKeys(schemas.branchSchema, at);
      const target = branch && reader.state(branch.target, [...at, "target"]);
      const when = branch && parseGuard(reader, [...at, "when"]);
      return when && target ? [{ when, target }] : [];
    }),
    presents: presents?.map((text, at) => parseOnlyPath(reader, text, [...path, "presents", at])),
    choices: choices ? parseChoices(reader, [...path, "choices"]) : undefined,
  };
}

/** A state's `onEnter`, as a move that stays in that state. */
export function parseEntry(reader: WorkflowReader, path: Path): Transition | undefined {
  const declared = reader.checkKeys(schemas.onEnterSchema, path, { inner: schemas.EXECUTOR_KEYS });
  if (!declared) return undefined;
  const executor = declared.executor && parseExecutor(reader, [...path, "executor"]);
  return {
    name: "onEnter",
    target: String(path.at(-2)),
    actor: "deterministic",
    skills: [],
    guards: [],
    executor: withReliability(executor ?? NOOP, reader, path),
    output: parseOutputs(reader, declared.output, path),
    branches: [],
  };
}

/** A key may be written as in a child's `use.outputs`, after `$.context.`. */
function parseOutputs(reader: WorkflowReader, output: object | null | undefined, owner: Path) {
  return Object.entries(output ?? {}).map(([key, value]) => ({
    key: key.replace(/^\$\.context\./, ""),
    value: parseOutput(reader, value, [...owner, "output", key]),
  }));
}

/** The folder to verify is always the run's repository root, so the submitter cannot choose it. */
function parseSlot(
  reader: WorkflowReader,
  slot: string,
  at: Path,
  stacks: string[],
): Executor | undefined {
  if (slot !== "verify")
    return reader.reportUnsupported(`the slot ${quoted(slot)}`, at, "Use a workflow executor.");
  const preferred = stacks.map((stack) => `cap.verify.${stack}`);
  return {
    kind: "workflow",
    definitionId: reader.refer("workflow", "cap.verify.generic", at, preferred),
    preferred,
    input: { entries: [["cwd", { path: ["run", "repo_root"] }]] },
    outputs: { verify: "verify" },
  };
}

function parseChoices(reader: WorkflowReader, at: Path): Transition["choices"] {
  const choices = reader.checkKeys(schemas.choicesSchema, at);
  return (
    choices && {
      field: choices.field,
      from: parseOnlyPath(reader, choices.from, [...at, "from"]),
      value: choices.value.split("."),
      title: choices.title?.split("."),
    }
  );
}

export function parseGuards(reader: WorkflowReader, owner: Path): WorkflowGuard[] {
  return reader.source.items([...owner, "guards"]).flatMap((at) => parseGuard(reader, at) ?? []);
}

function parseGuard(reader: WorkflowReader, path: Path): WorkflowGuard | undefined {
  const kind = reader.check(schemas.kindSchema, path)?.kind;
  switch (kind) {
    case undefined:
      return undefined;
    case "guidance_acknowledged":
    case "script_acknowledged": {
      const guard = reader.checkKeys(schemas.acknowledgedSchema, path);
      const to = kind === "script_acknowledged" ? "script" : "rule";
      return guard && { kind, subject: reader.refer(to, guard.subject, [...path, "subject"]) };
    }
    case "expr": {
      const guard = reader.checkKeys(schemas.exprSchema, path);
      const comparison = guard && parseCheck(reader, guard.expr, [...path, "expr"]);
      return comparison && { kind, ...comparison };
    }
    case "evidence": {
      const requires = reader
        .checkKeys(schemas.requiresSchema, path)
        ?.requires.map((it) => (typeof it === "string" ? { kind: it, count: 1 } : it))
        .map(({ kind, count }) => ({ kind, count: count ?? 1 }));
      return requires && { kind, requires };
    }
    default: {
      const remedy = "Use guidance_acknowledged, script_acknowledged, evidence or expr.";
      return reader.reportUnsupported(`the guard ${quoted(kind)}`, path, remedy);
    }
  }
}
