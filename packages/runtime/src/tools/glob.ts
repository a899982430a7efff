import { resolve } from "node:path";
import { toolTexts } from "@troupe/composer";
import picomatch from "picomatch";
import { findFiles, searchReport } from "./file-search.js";
import { Listing } from "./listing.js";
import { withMatcher } from "./matcher.js";
import { defineTool, systemText } from "./tool.js";

const texts = toolTexts.glob;
const MOST_PATHS = 500;

export const glob = defineTool(
  texts.description,
  {
    pattern: systemText.min(1).describe(texts.pattern),
    path: systemText.optional().describe(texts.path),
  },
  async ({ pattern, path = "." }, context) => {
    // The walk starts where the pattern's fixed part ends.
    const { base, glob, negated } = picomatch.scan(pattern, { unescape: true });
    const query = {
      tool: "Glob",
      path: resolve(context.access.root, path, negated ? "." : base),
      glob: negated ? pattern : glob || "*",
    } as const;
    const found = await withMatcher(context.signal, (match) => findFiles(query, match, context));
    const listing = new Listing(MOST_PATHS);
    for (const file of found.files) listing.add(file.shown);
    return searchReport(listing, found);
  },
);
