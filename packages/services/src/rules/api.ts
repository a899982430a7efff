import type { Diagnostic } from "@troupe/core";

/** The registry is loaded once, when it is first needed, and stays as it is until `reload`. */
export interface RulesApi {
  /** Every rule, by subject, without its body. */
  list(options?: { verb?: string }): Promise<{ rules: RuleSummary[] }>;
  /** Ranks rules, workflows and personas. Any text is a valid query. */
  search(text: string, options?: RuleSearchOptions): Promise<RuleSearchResult>;
  /**
   * A session gets the copy that its operation froze, if there is one. With `hash`, it is that version,
   * as a transcript or an audit names it.
   */
  show(subject: string, options?: { hash?: string }): Promise<RuleView>;
  /** @internal The hashes of the skills in a YAML file, or of any other file's whole text as one body. */
  hash(file: string): Promise<RuleHashes>;
  /**
   * Swaps in the files as they are now, all at once, and logs that if it replaces an earlier load. With an
   * error it fails, and nothing changes. Operations and workflow instances keep their copies.
   */
  reload(): Promise<RegistryLoad>;
}

export interface RuleSummary {
  subject: string;
  verb: string;
  lifecycle: "experimental" | "stable" | "deprecated";
  title?: string;
  source: string;
  hash: string;
}

export interface RuleView extends RuleSummary {
  kind: "guidance";
  body: string;
}

export interface RuleSearchOptions {
  /** `guidance` (or `skill`, which is the same), `workflow`, `capability` or `persona`. */
  kind?: string;
  verb?: string;
  /** Default: 10. */
  limit?: number;
}

export interface RuleSearchResult {
  items: RuleSearchHit[];
  /** Whether the limit has left some out. */
  more: boolean;
}

export interface RuleSearchHit {
  /** Higher is better. Scores compare only within one search. */
  score: number;
  item: {
    id: string;
    kind: "guidance" | "workflow" | "capability" | "persona";
    title: string;
    description: string;
    verb: string | null;
  };
}

/** @internal */
export interface RuleHashes {
  file: string;
  /** The subject is null for a file that is one body. */
  hashes: { subject: string | null; hash: string }[];
}

export interface RegistryLoad {
  file: string;
  /** How many loaded. */
  rules: number;
  workflows: number;
  /** Warnings only. */
  diagnostics: Diagnostic[];
}
