import type { Mention, Problem } from "../problem.js";

/** What one file of the older form becomes. It has no outputs if it has an error. */
export interface Rewrite {
  outputs: Output[];
  /** The notes that headed the file, as Markdown. */
  heading?: string;
  leftOut: string[];
  problems: Problem[];
}

export interface Output {
  claim: Mention;
  /** From the folder of declarations. */
  path: string[];
  text: string;
}

/** A key that is only a warning to the loader stops a migration, which would have to guess. */
export function obstacles(problems: readonly Problem[]): Problem[] {
  return problems
    .filter(({ severity, code }) => severity === "error" || code === "unknown_key")
    .map((problem) => ({ ...problem, severity: "error" }));
}

export const refused = (problems: Problem[]): Rewrite => ({ outputs: [], leftOut: [], problems });
