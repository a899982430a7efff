import type { BuiltInTool, FileTool } from "./grants.js";

export type Verdict = { allowed: true } | { allowed: false; refusal: Refusal };

/** Why a call is refused and what would pass instead, as data. Its wording is the caller's. */
export type Refusal =
  /** `rule` is the deny rule, as it was declared. */
  | { kind: "tool_denied"; tool: string; rule: string }
  | { kind: "path_denied"; path: string; rule: string }
  | { kind: "host_denied"; host: string; rule: string }
  | { kind: "host_not_granted"; host: string; rules: string[] }
  /** The host is not in the persona's `sandbox.network`. */
  | { kind: "host_not_listed"; host: string }
  | { kind: "private_address"; host: string; address: string }
  /** The line runs a denied command, or the check cannot rule that out. */
  | { kind: "command_denied"; rule: string }
  | { kind: "tool_not_granted"; tool: FileTool; offered: BuiltInTool[] }
  /** `plan` allows only reading and replying. */
  | { kind: "plan_mode"; tool: BuiltInTool; instead?: FileTool }
  /** `reach` lists the folders this tool may touch. */
  | { kind: "outside_workspace"; path: string; reach: string[] }
  /** The path is in `.nxs/` or the state folder, which no rule or mode gives access to. */
  | { kind: "workspace_state"; path: string }
  /** `rule` is the entry of `allowed-tools` that would permit the write. */
  | { kind: "governing_file"; path: string; rule: string }
  | { kind: "path_not_granted"; tool: FileTool; path: string; rules: string[] }
  /**
   * `rules` lists the shell rules in force, the reply grant among them. `instead` is a tool
   * of the persona's that does the same job.
   */
  | (ShellFault & { rules: string[]; instead?: FileTool })
  | { kind: "body_file_unreadable"; path: string }
  /** Another command in the line could change which file the path names. */
  | { kind: "body_file_not_alone"; path: string };

/** What is wrong with a line. `text` is the offending part, as it was written. */
export type ShellFault =
  | { kind: "unparsable"; problem: string }
  | { kind: "command_not_granted"; text: string }
  /** A `cd` or `git -C` to a folder in which the rules would mean something else. */
  | { kind: "folder_not_granted"; text: string }
  /** A rule matches, but does not name the `argument` by which the command writes or runs more. */
  | { kind: "effect_not_granted"; text: string; argument: string }
  /** A rule matches, but an expansion could turn into such an argument. */
  | { kind: "argument_unknown"; text: string }
  | { kind: "shell_construct"; construct: Construct; text: string };

/** Syntax that only an unrestricted `Bash` admits. */
export type Construct =
  /** `$(…)`, backticks, `<(…)` or `$((…))`. */
  | "substitution"
  /** A value known only when the line runs, where it has to be known before. */
  | "expansion"
  | "assignment"
  /** To or from a file other than `/dev/null`. */
  | "redirection"
  /** A function, a coprocess, `select`, `[[ … ]]` or `(( … ))`. */
  | "compound";

export const ALLOWED: Verdict = { allowed: true };

export function refuse(refusal: Refusal): Verdict {
  return { allowed: false, refusal };
}
