import { toolTexts } from "@troupe/composer";
import { masksIn } from "@troupe/core";
import { z } from "zod";
import { withMaskNote, withRealValues } from "./masked-file.js";
import { approvedPath, ruleAgainstReading, shownPath } from "./paths.js";
import { saveFile } from "./save-file.js";
import {
  decode,
  encode,
  isTooLarge,
  lineEndingOf,
  maskFor,
  readBytes,
  statFile,
  type TextFile,
  textFile,
  withLf,
} from "./text-file.js";
import { defineTool, systemText, ToolFailure } from "./tool.js";

const texts = toolTexts.write;

export const write = defineTool(
  texts.description,
  {
    file_path: systemText.min(1).describe(texts.filePath),
    content: z.string().describe(texts.content),
  },
  async ({ file_path, content }, { access, secrets }) => {
    const path = approvedPath(access, "Write", file_path);
    // Searches skip a file that may not be read, so the model may overwrite it in the belief that it does not exist.
    const rule = statFile(path)?.size ? ruleAgainstReading(access, file_path) : undefined;
    if (rule) throw new ToolFailure(toolTexts.refusal({ kind: "path_denied", path, rule }));
    const done = texts.done(shownPath(access, path));
    const hasMasks = masksIn(content).length > 0;
    // Empty content keeps nothing of the old encoding, so writing it resets a file to plain UTF-8.
    const old = content === "" ? undefined : replacedText(path, hasMasks);
    if (!old) {
      saveFile(path, Buffer.from(content));
      return withMaskNote(done, content);
    }
    // Masks are checked even if the file shows no secret now: it may have been read when more secrets were known.
    const text = hasMasks
      ? withRealValues(content, {
          real: old.text,
          masked: maskFor(old, secrets.current())(old.text),
        })
      : content;
    const keepsCrlf = lineEndingOf(old.text) === "\r\n" && text.includes("\n");
    saveFile(path, encode(keepsCrlf ? withLf(text).replaceAll("\n", "\r\n") : text, old));
    const { encoding, hasMark } = old;
    return encoding === "UTF-8" && !hasMark && !keepsCrlf
      ? done
      : `${done} ${texts.kept({ encoding, hasMark, keepsCrlf })}`;
  },
);

/** The text file that a write replaces. Masks may not be put over a file that cannot be read. */
function replacedText(path: string, hasMasks: boolean): TextFile | undefined {
  const stats = statFile(path);
  if (!stats?.size) return undefined;
  if (hasMasks) return textFile(path);
  return isTooLarge(stats) ? undefined : decode(readBytes(path));
}
