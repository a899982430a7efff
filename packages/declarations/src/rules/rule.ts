/** A skill of the registry: text that an agent is handed at the moment it acts. */
export interface Rule {
  /** With its repository's namespace, if it has one: `cognitive/review.code.adversarial`. */
  subject: string;
  verb: string;
  lifecycle: "experimental" | "stable" | "deprecated";
  title?: string;
  /** As declared, or else where it was loaded from. */
  source: string;
  hash: string;
  body: string;
}

/** Holds an action until a rule has been read. */
export interface RuleGuard {
  kind: "guidance_acknowledged";
  subject: string;
  /** The tool calls it holds, written like `allowed-tools`. Without them it holds the reply. */
  before?: string[];
}

/** The two keys that a persona, a channel and a step share. */
export interface RuleBindings {
  /** The menu: subjects that may be read. */
  skills?: string[];
  guards?: RuleGuard[];
}
