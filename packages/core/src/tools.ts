/** The tools of the built-in runtime, under the names that published skills use. */
export const BUILT_IN_TOOLS = ["Bash", "Read", "Write", "Edit", "Glob", "Grep"] as const;
