import { type Checked, error, START } from "../problem.js";

export interface Frontmatter {
  yaml: string;
  /** The line of the file on which `yaml` starts. */
  firstLine: number;
  /** The offset of the text after the closing fence. */
  bodyStart: number;
}

const FENCE = /(?<=^|\n)---[ \t]*\n/g;

/** Finds the frontmatter of a text whose lines all end in `\n`. Only blank lines may stand before it. */
export function splitFrontmatter(text: string): Checked<Frontmatter> {
  const [open, close] = text.matchAll(FENCE);
  if (!open || text.slice(0, open.index).trim() !== "") {
    const remedy = 'Start the file with three lines: "---", "name: HANDLE" and "---".';
    return { problems: [error("no_frontmatter", START, "This file has no frontmatter.", remedy)] };
  }
  const line = text.slice(0, open.index).split("\n").length;
  if (!close) {
    const msg = "The frontmatter that starts here is never closed.";
    const remedy = 'Put a line of just "---", not indented, between it and the instructions.';
    return { problems: [error("unclosed_frontmatter", { line, column: 1 }, msg, remedy)] };
  }
  const yaml = text.slice(open.index + open[0].length, close.index);
  const bodyStart = close.index + close[0].length;
  return { value: { yaml, firstLine: line + 1, bodyStart }, problems: [] };
}
