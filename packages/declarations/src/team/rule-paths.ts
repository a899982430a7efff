import { existsSync, realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Diagnostic } from "@troupe/core";
import type { Entry } from "../folder/entry.js";
import { inFile, type Problem, quoted, START, warning } from "../problems/problem.js";

const FILE_RULE = /^(Read|Write|Edit|Glob|Grep)\(\s*((?:\/|~\/|\.\.\/).*?)\s*\)$/s;
const namesPath = (rule: string) => FILE_RULE.test(rule);

/**
 * Rewrites each allowed path inside the workspace to be relative to its root, so that the rule applies in a
 * worktree too. Reports the paths that lead outside.
 */
export function linkRulePaths(
  entries: readonly Entry[],
  root: string,
  home = "/nonexistent",
): Diagnostic[] {
  return entries.flatMap((entry) => {
    if (entry.kind !== "persona" || !entry.value?.tools?.some(namesPath)) return [];
    const { value: persona, places, file } = entry;
    const problems: Problem[] = [];
    persona.tools = entry.value.tools.map((rule) => {
      const [, tool, pattern] = FILE_RULE.exec(rule) ?? [];
      if (!pattern) return rule;
      const glob = fromRoot(
        pattern.replace(/^~/, () => `/${home}`),
        root,
      );
      if (glob !== undefined) return `${tool}(${glob})`;
      if (persona.permissions === "bypassPermissions") return rule;
      const msg = `${quoted(rule)} names a path outside the workspace, where no rule lets a file tool go.`;
      const remedy = `Write the path from the workspace's root, as in ${tool}(docs/**).`;
      problems.push(warning("rule_outside_workspace", places?.tools ?? START, msg, remedy));
      return rule;
    });
    return inFile(file, problems);
  });
}

function fromRoot(pattern: string, root: string): string | undefined {
  // A single leading slash means the workspace's root, unless the first folder exists only in the file system's root.
  const [, first] = /^\/([^/]+)/.exec(pattern) ?? [];
  if (pattern === "/" || (first && (existsSync(join(root, first)) || !existsSync(`/${first}`))))
    return pattern;
  const path = resolve(root, pattern);
  for (let folder = path; ; folder = resolve(folder, "..")) {
    if (existsSync(folder) && realpathSync(folder) === realpathSync(root))
      return relative(folder, path) || "**";
    if (folder === "/") return undefined;
  }
}
