import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { toolTexts } from "@troupe/composer";
import { z } from "zod";
import { approvedPath, shownPath } from "./paths.js";
import { statFile } from "./text-file.js";
import { defineTool, systemText } from "./tool.js";

const texts = toolTexts.write;

export const write = defineTool(
  texts.description,
  {
    file_path: systemText.min(1).describe(texts.filePath),
    content: z.string().describe(texts.content),
  },
  async ({ file_path, content }, { access }) => {
    const path = approvedPath(access, "Write", file_path);
    if (!statFile(path)) mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return texts.done(shownPath(access, path));
  },
);
