import { toolTexts } from "@troupe/composer";
import { masksIn } from "@troupe/core";
import { z } from "zod";
import { withMaskNote, withRealValues } from "./masked-file.js";
import { approvedPath, shownPath } from "./paths.js";
import { saveFile } from "./save-file.js";
import { encode, lineEndingOf, maskFor, textFile, withLf } from "./text-file.js";
import { defineTool, optionalFlag, systemText, ToolFailure } from "./tool.js";

const texts = toolTexts.edit;

/** Reads and writes in one tick, so two sessions that edit one file lose neither's change. */
export const edit = defineTool(
  texts.description,
  {
    file_path: systemText.min(1).describe(texts.filePath),
    old_string: z.string().min(1).describe(texts.oldString),
    new_string: z.string().describe(texts.newString),
    replace_all: optionalFlag(texts.replaceAll),
  },
  async ({ file_path, old_string, new_string, replace_all = false }, { access, secrets }) => {
    const path = approvedPath(access, "Edit", file_path);
    const file = textFile(path);
    const mask = maskFor(file, secrets.current());
    const real = file.text;
    const masked = mask(real);
    const hasSecrets = masked !== real;
    const editsMasks = hasSecrets && masksIn(`${old_string}\n${new_string}`).length > 0;
    const { text, times } = replace(
      editsMasks ? masked : real,
      old_string,
      new_string,
      replace_all,
    );
    if (hasSecrets && !editsMasks) checkValuesKept(masked, mask(text), mask(old_string), times);
    saveFile(path, encode(editsMasks ? withRealValues(text, { real, masked }) : text, file));
    const done = texts.done(shownPath(access, path), times);
    return editsMasks ? done : withMaskNote(done, new_string);
  },
);

/** A short `old_string` may also match inside a masked secret, where the model cannot see it. */
function checkValuesKept(before: string, after: string, sought: string, times: number): void {
  const lost = masksIn(before).length - masksIn(after).length;
  if (lost > masksIn(sought).length * times) throw new ToolFailure(toolTexts.secrets.insideValue);
}

/** Matches whatever the line endings are, and changes no byte outside a match. */
function replace(original: string, oldText: string, newText: string, all: boolean) {
  const text = withLf(original);
  const sought = withLf(oldText);
  if (sought === withLf(newText)) throw new ToolFailure(texts.same);
  const first = text.indexOf(sought);
  if (first === -1) throw new ToolFailure(texts.notFound);
  if (!all && text.includes(sought, first + 1)) throw new ToolFailure(texts.ambiguous);

  let at = 0;
  const take = (characters: number) => {
    const from = at;
    for (let i = 0; i < characters; i++) at += original.startsWith("\r\n", at) ? 2 : 1;
    return original.slice(from, at);
  };
  const kept = text.split(sought).map((piece, index) => {
    if (index > 0) take(sought.length);
    return take(piece.length);
  });
  const ending = lineEndingOf(original);
  return { text: kept.join(withLf(newText).replaceAll("\n", ending)), times: kept.length - 1 };
}
