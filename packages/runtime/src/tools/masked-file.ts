import { toolTexts } from "@troupe/composer";
import { masksIn } from "@troupe/core";
import { ToolFailure } from "./tool.js";

const texts = toolTexts.secrets;

/**
 * Puts the real values back into a file's new text, which the model wrote from the masked text. Only a line that
 * the model left unchanged gets its value back, so no secret is copied to a new place. Any other line with a mask
 * is refused.
 */
export function withRealValues(text: string, old: { real: string; masked: string }): string {
  const realLines = old.real.split("\n");
  const hidden = byMaskedLine(old.masked.split("\n"), (index) => realLines[index]?.trim() ?? "");
  const lines = text.split("\n");
  for (const [masked, places] of byMaskedLine(lines, (index) => index)) {
    const reals = hidden.get(masked) ?? [];
    const [mask = ""] = masksIn(masked);
    const isText = reals.length > 0 && reals.every((real) => real === masked);
    if (isText) continue;
    if (old.real === old.masked) throw new ToolFailure(texts.overText(mask));
    if (places.length > reals.length) throw new ToolFailure(texts.misplaced(mask));
    if (places.length < reals.length && new Set(reals).size > 1)
      throw new ToolFailure(texts.whichLine(mask));
    for (const [nth, index] of places.entries())
      lines[index] = (lines[index] as string).replace(masked, () => reals[nth] as string);
  }
  return lines.join("\n");
}

/** Groups the lines that hold a mask by their text, whatever their indentation and ending. */
function byMaskedLine<T>(lines: readonly string[], valueAt: (index: number) => T) {
  const groups = new Map<string, T[]>();
  for (const [index, line] of lines.entries()) {
    if (masksIn(line).length === 0) continue;
    const group = groups.get(line.trim()) ?? [];
    groups.set(line.trim(), group);
    group.push(valueAt(index));
  }
  return groups;
}

/** Adds a note if masks were written, so that the model does not believe it has copied the real values. */
export function withMaskNote(result: string, written: string): string {
  const [mask] = masksIn(written);
  return mask ? `${result} ${texts.writtenAsText(mask)}` : result;
}
