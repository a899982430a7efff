import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { toolTexts } from "@troupe/composer";
import type { Access } from "@troupe/permissions";
import { Listing } from "./listing.js";
import { approvedPath } from "./paths.js";
import { readLines } from "./text-file.js";
import { defineTool, optionalCount, systemText, ToolFailure } from "./tool.js";

const texts = toolTexts.read;
const USUAL_LINES = 2000;

export const read = defineTool(
  texts.description,
  {
    file_path: systemText.min(1).describe(texts.filePath),
    offset: optionalCount(texts.offset),
    limit: optionalCount(texts.limit),
  },
  async ({ file_path, offset, limit }, { access }) => {
    const lines = readLines(approvedPath(access, "Read", locate(access, file_path)));
    const first = offset || 1;
    if (lines.length === 0) return texts.empty;
    if (first > lines.length) throw new ToolFailure(texts.pastEnd(lines.length));

    const page = new Listing(limit || USUAL_LINES);
    for (let n = first; n <= lines.length && page.leftOut === 0; n++) {
      page.add(`${n}\t${lines[n - 1]}`);
    }
    const next = first + page.lines.length;
    const rest = next <= lines.length ? [texts.more(lines.length - next + 1, next)] : [];
    return [...page.lines, ...rest].join("\n");
  },
);

/** A published skill names its own files by paths relative to its folder. */
function locate({ root, folder }: Access, path: string): string {
  const inWorkspace = resolve(root, path);
  const inFolder = resolve(folder, path);
  return !existsSync(inWorkspace) && existsSync(inFolder) ? inFolder : inWorkspace;
}
