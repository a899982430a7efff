export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

/**
 * What renderers return. A style is never part of a string, so the control characters in every
 * string can be escaped when it is printed.
 */
export type Text = string | { style: Style; text: Text } | readonly Text[];

const styled =
  (style: Style) =>
  (text: Text): Text => ({ style, text });

export const bold = styled("bold");
export const dim = styled("dim");
export const red = styled("red");
export const green = styled("green");
export const yellow = styled("yellow");
export const cyan = styled("cyan");

function join(parts: readonly Text[], separator: Text): Text {
  return parts.map((part, index) => (index === 0 ? part : [separator, part]));
}

export const lines = (parts: readonly Text[]): Text => join(parts, "\n");
export const paragraphs = (parts: readonly Text[]): Text => join(parts, "\n\n");

/** Indents someone else's text, so that none of its lines can pass for one of ours. */
export function indent(text: string, margin = "  "): string {
  if (!text.includes("\n")) return (margin + text).trimEnd();
  return text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => (margin + line).trimEnd())
    .join("\n");
}

/** The text on a single line of at most `limit` characters. */
export function oneLine(text: string, limit = 100): string {
  const flat = text.replace(/\s+/g, " ").trim();
  // A character takes at most two code units.
  const characters = [...flat.slice(0, 2 * limit + 1)];
  return characters.length <= limit ? flat : `${characters.slice(0, limit - 1).join("")}…`;
}

/** Rows under a heading, with every column but the last padded to its widest cell. */
export function table(heading: readonly string[], rows: readonly (readonly string[])[]): Text {
  const widths = heading.map((title, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), title.length),
  );
  const align = (row: readonly string[]) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd();
  return lines([dim(align(heading)), ...rows.map(align)]);
}
