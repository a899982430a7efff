import type { Diagnostic } from "@troupe/core";
import type { Values } from "./declared.js";
import type { Rule, RuleGuard } from "./rule.js";

/** Everything `gateway.yaml` declares or loads, and everything that is wrong with it. */
export interface Gateway {
  /** Absolute, whether or not it exists. */
  file: string;
  /** That file, every file it loads, and the repository folders whose new files it would load. */
  files: string[];
  /** By full subject, in that order. A definition with an error is in none of these maps. */
  rules: ReadonlyMap<string, Rule>;
  workflows: ReadonlyMap<string, LoadedWorkflow>;
  connections: ReadonlyMap<string, Values["connections"]>;
  /** The top-level guards, which bind every persona. */
  guards: RuleGuard[];
  diagnostics: Diagnostic[];
}

export interface LoadedWorkflow {
  /** With its repository's namespace, if it has one. */
  id: string;
  /** Where the bare subjects and connections that it names are looked up first. */
  namespace?: string;
  file: string;
  definition: Values["workflows"];
}
