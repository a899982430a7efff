// Every command that composes a prompt loads this file, so it imports no parser.
import { posix } from "node:path";
import { anchors, coversEveryCall, namesTool, parseRule } from "../patterns/rule.js";

/**
 * The tools that a `Read` rule covers. A search reveals a file's content or existence, and so does an edit's
 * outcome.
 */
const READERS = ["read", "grep", "glob", "edit"];

/** The deny rules that bind a tool. `entry` is the rule as it was declared. */
export function rulesOn(deny: readonly string[] | undefined, name: string) {
  if (!deny) return [];
  const called = name.toLowerCase();
  return deny.flatMap((entry) => {
    const { tool, pattern } = parseRule(entry);
    const written = tool.toLowerCase();
    const binds =
      namesTool(written, called) ||
      (written === "read" && READERS.includes(called)) ||
      (written === "write" && called === "edit" && !coversEveryCall(pattern));
    return binds ? [{ entry, pattern }] : [];
  });
}

/** The deny rule that takes a whole tool away. Only the built-in tools take a pattern. */
export function ruleAgainstTool(
  deny: readonly string[] | undefined,
  name: string,
): string | undefined {
  return rulesOn(deny, name).find(({ pattern }) => coversEveryCall(pattern) || name.includes("__"))
    ?.entry;
}

const SHORT_NAMES = { nxc: "nxs chat", nxf: "nxs flow", nxm: "nxs memory" };

/** The patterns of the denied commands. One of Troupe's own is denied under both of its names. */
export function deniedCommands(deny: readonly string[] | undefined) {
  return rulesOn(deny, "Bash")
    .filter(({ pattern }) => !coversEveryCall(pattern))
    .flatMap(({ entry, pattern }) => {
      const renamed = (from: string, to: string) =>
        pattern.replace(new RegExp(`^${from}(?![^\\s:])`), to);
      const others = Object.entries(SHORT_NAMES).flatMap(([short, long]) => [
        renamed(short, long),
        renamed(long, short),
      ]);
      return [...new Set([pattern, ...others])].map((pattern) => ({ entry, pattern }));
    });
}

/**
 * The paths that deny rules keep from being read, or from being written, as globs for picomatch with
 * `dot` and `nocase`. Each starts from the tree's root, from `/` or from `~/`. A rule with no pattern
 * takes a tool away, and names no path.
 */
export function deniedPaths(rules: readonly string[], tool: "Read" | "Write"): string[] {
  const patterns = rulesOn(rules, tool).map(({ pattern }) => pattern);
  return [...new Set(patterns.filter((pattern) => !coversEveryCall(pattern)).flatMap(globsOf))];
}

/** A rule's pattern as globs in the form that `deniedPaths` returns. Denying a folder denies its contents. */
export function globsOf(pattern: string): string[] {
  // A guard anchors a `**` pattern at `/`. Left relative, it also means any folder, and needs no walk of the disk.
  const starts = pattern.startsWith("**")
    ? [pattern, pattern.replace(/^\*\*\//, "")].map((glob) => [".", glob])
    : anchors(pattern === "~" ? "~/" : pattern, { root: ".", home: "~" });
  const globs = starts.flatMap((start) => {
    const path = posix.join(...start, "**").replace(/(?:\/\*\*)+$/, "");
    if (path === "**") return [path];
    if (path === "") return ["/**"];
    // These are ordinary in names, and picomatch would take them for a group or a negation.
    const glob = path.replace(/(?<!\\)[()|]|^!/g, "\\$&");
    if (path === "~") return ["~/**"];
    // Brackets may be a name's own, as in `[...slug]`.
    return [glob, glob.replace(/(?<!\\)[[\]]/g, "\\$&")].flatMap((one) => [one, `${one}/**`]);
  });
  return [...new Set(globs)];
}
