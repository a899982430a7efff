import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { toolTexts } from "@troupe/composer";
import { findFiles, readingsOf, searchReport } from "./file-search.js";
import { Listing } from "./listing.js";
import { searchIn } from "./ripgrep.js";
import { defineTool, optionalFlag, systemText } from "./tool.js";

const texts = toolTexts.glob;
const MOST_PATHS = 500;

export const glob = defineTool(
  texts.description,
  {
    pattern: systemText.min(1).describe(texts.pattern),
    path: systemText.optional().describe(texts.path),
    include_ignored: optionalFlag(toolTexts.search.includeIgnored),
  },
  async ({ pattern, path = ".", include_ignored: withIgnored }, context) => {
    const sign = pattern.startsWith("!") ? "!" : "";
    const from = resolve(context.access.root, path);
    const { start, rest } = sign ? { start: from, rest: pattern.slice(1) } : split(from, pattern);
    const globs = readingsOf(rest).map((reading) => `${sign}/${reading}`);
    const depth = sign || rest.includes("**") ? undefined : rest.split("/").length - 1;
    const query = { tool: "Glob", path: start, globs, depth, withIgnored } as const;
    const found = await findFiles(query, searchIn(context));
    const listing = new Listing(MOST_PATHS);
    for (const file of found.files) listing.add(() => file.shown);
    return searchReport(listing, found);
  },
);

/** The walk starts where the pattern's literal part ends. A name with brackets is literal if it exists on disk. */
function split(folder: string, pattern: string): { start: string; rest: string } {
  let start = pattern.startsWith("/") ? "/" : folder;
  const names = pattern.split("/");
  for (const [index, name] of names.entries()) {
    const next = join(start, name.replace(/\\(.)/gs, "$1"));
    const isPattern = /(?<!\\)[*?]/.test(name) || (/[[{(]/.test(name) && !existsSync(next));
    const isLast = index === names.length - 1;
    if (isPattern || (isLast && !existsSync(next)))
      return { start, rest: names.slice(index).join("/") };
    start = next;
  }
  return { start, rest: "*" };
}
