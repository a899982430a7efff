export const BUILT_IN_TOOLS = ["Bash", "Read", "Write", "Edit", "Glob", "Grep"] as const;
export type BuiltInTool = (typeof BUILT_IN_TOOLS)[number];

/** What a persona was granted. Plain data: a session stores it. */
export interface Access {
  /** The entries of `allowed-tools`. Absent means every built-in tool. The reply grant is implied. */
  rules?: readonly string[];
  mode: "default" | "acceptEdits" | "plan" | "dontAsk" | "bypassPermissions";
  /** The workspace's root, absolute. */
  root: string;
  /** The persona's own folder, absolute. It may be read wherever it lies. */
  folder: string;
}
