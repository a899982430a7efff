import type { Contents } from "../guide/manual.js";
import { bold, dim, lines, paragraphs, type Text } from "../terminal/text.js";

export function renderContents(pages: Contents[]): Text {
  const width = Math.max(...pages.map(({ topic }) => topic.length));
  return paragraphs([
    lines(pages.map(({ topic, title }) => [bold(topic.padEnd(width)), `  ${title}`])),
    dim("`nxc guide TOPIC` prints a page."),
  ]);
}
