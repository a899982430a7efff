import type { Diagnostic } from "@troupe/core";
import type { Connection, JsonSchema, Workflow } from "../workflows/workflow.js";
import type { Rule, RuleGuard } from "./rule.js";

/** Everything `gateway.yaml` declares or loads, and everything that is wrong with it. */
export interface Gateway {
  /** Absolute, whether or not it exists. */
  file: string;
  /** That file, every file it loads, and the repository folders whose new files it would load. */
  files: string[];
  /** By full subject, in that order. A definition with an error is in none of these maps. */
  rules: ReadonlyMap<string, Rule>;
  /** Linked: each holds full subjects, and the connections that it names. */
  workflows: ReadonlyMap<string, Workflow>;
  connections: ReadonlyMap<string, Connection>;
  /** The top-level guards, which bind every persona. */
  guards: RuleGuard[];
  /** Where those of them that hold tool calls are written. */
  callGuards: Pick<Diagnostic, "file" | "line" | "column">[];
  /** The workflows' schemas and where they are written, for whoever can compile them. */
  schemas: ({ schema: JsonSchema } & Pick<Diagnostic, "file" | "line" | "column">)[];
  diagnostics: Diagnostic[];
}
