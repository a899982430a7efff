import { nearest } from "@troupe/core";
import type { z } from "zod";
import type { JsonSchema } from "../domain/workflow.js";
import {
  asWarning,
  didYouMean,
  error,
  type Mention,
  type Position,
  type Problem,
  quoted,
  warning,
} from "../problems/problem.js";
import { checkYaml, unknownKey } from "../yaml/check.js";
import { isMapping, type Path, type YamlSource } from "../yaml/source.js";

export interface PlacedSchema extends Position {
  schema: JsonSchema;
}

/** A name of something that is declared elsewhere. `cli`, `mcp` and `rest` are kinds of connection. */
export interface Reference extends Mention {
  to: "rule" | "script" | "workflow" | "capability" | "cli" | "mcp" | "rest";
  /** Other names, any of which will do. */
  or?: string[];
}

/** What reading a workflow or a capability has found out, beside its value. */
export interface Findings {
  references: Reference[];
  schemas: PlacedSchema[];
  unsupported: string[];
}

/** Keys that are purely descriptive, wherever they appear. */
export const DESCRIPTIVE = [
  ...["name", "title", "description", "version", "verb", "tags", "aliases", "examples"],
  ...["lifecycle", "affinity"],
];

/** Keys that only inform a caller. The workflow behaves the same without them. */
const ADVISORY = ["goal", "guidance", "skills", "statement", "summary", "id", ...DESCRIPTIVE];

/** Keys that hold a move back or do some work, so they may never be ignored, wherever they appear. */
const BINDING = [
  ...["guards", "guard", "actor", "executor", "hop_slot", "onEnter", "output", "branches"],
  ...["choices", "inputSchema", "evidence", "outcomes", "reliability", "retry", "timeoutMs"],
  ...["onTimeout", "transitions", "fallback", "where", "while", "idempotencyKey", "expression"],
  ...["when", "if", "unless", "condition", "expr", "requires"],
  ...["inputs", "outputs", "snippet", "blackboard", "required", "properties"],
];

/** If one of these keys is empty, its value is most likely indented wrongly. */
const EMPTY_BY_MISTAKE = ["guards", "actor", "executor", "hop_slot", "onEnter", "choices"];

const having = (key: string) => (value: unknown) => isMapping(value) && key in value;
const listOf = (key: string) => (value: unknown) => Array.isArray(value) && value.some(having(key));

/** Tells a binding key from data of the same name, by the shape of its value. */
const LOOKS: Record<string, (value: unknown) => boolean> = {
  actor: (value) => value === "human" || value === "deterministic",
  guards: listOf("kind"),
  executor: (value) => having("kind")(value) || having("capability")(value),
  hop_slot: (value) => value === "verify",
  branches: listOf("when"),
  choices: (value) => having("field")(value) && having("from")(value),
  reliability: (value) => having("timeoutMs")(value) || having("retry")(value),
  outcomes: listOf("check"),
};

/** These take any key, and so would swallow one that is indented too far. */
const OPEN_MAPPINGS = ["output", "inputSchema", "initialContext", "map", "arguments", "input"];

interface OtherKeys {
  /** Keys that are ignored without a warning. */
  harmless?: readonly string[];
  /** Keys that belong one level deeper. Ignoring one would run the action without it. */
  inner?: readonly string[];
}

/** Reads the parts of one definition, and collects what is wrong with it and what it refers to. */
export class WorkflowReader {
  readonly problems: Problem[] = [];
  readonly findings: Findings = { references: [], schemas: [], unsupported: [] };

  constructor(
    readonly source: YamlSource,
    private readonly stateNames: readonly string[] = [],
  ) {}

  check<T>(schema: z.ZodType<T>, path: Path): T | undefined {
    const { value, problems } = checkYaml(this.source, schema, path);
    this.problems.push(...problems);
    return value;
  }

  /**
   * Like `check`, and warns of each unknown key. A misspelt, misplaced or empty key also keeps the workflow from
   * starting, if ignoring it could open a gate or skip an action.
   */
  checkKeys<T extends object>(
    schema: z.ZodType<T> & { shape: object },
    path: Path,
    { harmless = [], inner = [] }: OtherKeys = {},
  ): T | undefined {
    const known = Object.keys(schema.shape);
    for (const key of this.source.keysBesides(path, [...known, ...DESCRIPTIVE, ...harmless])) {
      const meant = nearest(key, known);
      const isSlip = meant !== undefined && !ADVISORY.includes(meant);
      const isBinding =
        BINDING.includes(key) || inner.includes(key) || /^(gu?ar?d|exec)/i.test(key);
      const problem = asWarning(unknownKey(this.source, path, key, known));
      if (isSlip || isBinding) this.#reportSlip(key, problem);
      else this.problems.push(problem);
    }
    for (const key of known) if (OPEN_MAPPINGS.includes(key)) this.#checkSunken([...path, key]);
    const declared = this.check(schema, path);
    for (const [key, value] of Object.entries(declared ?? {})) {
      if (value !== null || !EMPTY_BY_MISTAKE.includes(key)) continue;
      const msg = `${quoted(key)} is empty, so this workflow cannot be started.`;
      const at = this.source.keyAt([...path, key]);
      this.problems.push(warning("empty_key", at, msg, "Give it its value, or remove it."));
      this.#lacks(`a value for ${quoted(key)}`);
    }
    return declared;
  }

  #checkSunken(owner: Path): void {
    const under = String(owner.at(-1));
    for (const key of this.source.keys(owner)) {
      // `initialContext` cannot mark a key as data, and is not part of a transition, so only `outcomes` is checked.
      if (under === "initialContext" && key !== "outcomes") continue;
      const at = [...owner, key];
      const isInSchema = under === "inputSchema" && (key === "output" || key === "outputs");
      const isBinding = Object.hasOwn(LOOKS, key) && LOOKS[key]?.(this.source.value(at));
      if (!isInSchema && !isBinding) continue;
      const msg = `${quoted(key)} is indented under ${quoted(under)}.`;
      const remedy = "Move it out. An output or an argument that is meant so takes {set: …}.";
      this.#reportSlip(key, warning("misplaced_key", this.source.keyAt(at), msg, remedy));
    }
  }

  #reportSlip(key: string, problem: Problem): void {
    const msg = `${problem.msg} The workflow cannot be started until that is put right.`;
    this.problems.push({ ...problem, msg });
    this.#lacks(`the key ${quoted(key)}`);
  }

  reportUnsupported(feature: string, path: Path, remedy: string): undefined {
    if (!this.#lacks(feature)) return;
    const msg = `Troupe lacks ${feature}, so this workflow cannot be started.`;
    this.problems.push(warning("UNSUPPORTED_FEATURE", this.source.valueAt(path), msg, remedy));
  }

  reportError(code: string, path: Path, msg: string, remedy: string): undefined {
    this.problems.push(error(code, this.source.valueAt(path), msg, remedy));
  }

  state(name: string, path: Path): string {
    if (this.stateNames.includes(name)) return name;
    const remedy = `${didYouMean(name, this.stateNames)}Name one of its "states".`;
    this.reportError("UNKNOWN_STATE", path, `This workflow has no state ${quoted(name)}.`, remedy);
    return name;
  }

  refer(to: Reference["to"], name: string, path: Path, or?: string[]): string {
    this.findings.references.push({ to, name, or, ...this.source.valueAt(path) });
    return name;
  }

  schema(schema: JsonSchema | null | undefined, path: Path): JsonSchema | undefined {
    if (schema) this.findings.schemas.push({ schema, ...this.source.keyAt(path) });
    return schema ?? undefined;
  }

  menu(names: string[] | null | undefined, owner: Path): string[] {
    return (names ?? []).map((name, at) => this.refer("rule", name, [...owner, "skills", at]));
  }

  /** Records an unsupported feature. Returns false if it was recorded already. */
  #lacks(feature: string): boolean {
    const { unsupported } = this.findings;
    return !unsupported.includes(feature) && unsupported.push(feature) > 0;
  }
}
