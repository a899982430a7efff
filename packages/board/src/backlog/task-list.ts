import { oneLine } from "@troupe/core";
import { fromMarkdown } from "mdast-util-from-markdown";
import { toString as plainText } from "mdast-util-to-string";
import { type Backlog, type Entry, titled, unreadable } from "./backlog.js";

type Block = ReturnType<typeof fromMarkdown>["children"][number];

/** A list item, with those in the lists inside it. Lines count from 0. */
interface Bullet {
  first: number;
  last: number;
  /** What stands before its text on the first line: indentation, quote marks and the marker. */
  prefix: string;
  /** What its box holds, if it has one. */
  mark: string | undefined;
  /** The rest of its first line. */
  text: string;
  heading: string | undefined;
  inner: Bullet[];
}

/** `[x](…)` and `[x][…]` are links, and `[1]` is a footnote. */
const BOX = /^\[\s*([xX✓✔~/>?!-]?)\s*\](?![([])/;
const TICK = /[xX✓✔]/;
const FRONT_MATTER = /^---\n[\w-]+:.*?\n---$/ms;

/** Each box is a task. In a file with no box at all, each item of its outermost lists is one. */
export function readTaskList(text: string): Backlog {
  const source = text.replace(FRONT_MATTER, (matter, at) =>
    at === 0 ? matter.replace(/.+/g, "") : matter,
  );
  const lines = source.split("\n");
  const bullets = bulletsIn(fromMarkdown(source).children, lines);
  const hasBoxes = bullets.some(holdsBox);
  const tasks = hasBoxes ? outermostBoxes(bullets) : bullets;
  const entries = tasks.flatMap((task) => entriesOf(task, lines));
  if (entries.length === 0) {
    throw unreadable(
      "There is no task in the text. Write each as `- [ ] Title`, outside code blocks, or give the JSON of `gh issue list`.",
    );
  }
  const left = hasBoxes ? withoutBox(bullets).map(({ first }) => first + 1) : [];
  const named = `${left.length > 1 ? "lines" : "line"} ${oneLine(left.join(", "), 100)}`;
  const msg = `List items with no box were left out: ${named}. Begin one with [ ] to import it.`;
  return { entries, warnings: left.length > 0 ? [{ code: "not_a_task", msg }] : [] };
}

function bulletsIn(blocks: Block[], lines: string[], above?: string): Bullet[] {
  let heading = above;
  return blocks.flatMap((block): Bullet[] => {
    if (block.type === "heading") heading = plainText(block);
    if (block.type === "blockquote") return bulletsIn(block.children, lines, heading);
    if (block.type !== "list") return [];
    return block.children.flatMap(({ children, position }) => {
      const start = children[0]?.position?.start;
      if (!start || !position) return [];
      const line = lines[start.line - 1] ?? "";
      const content = line.slice(start.column - 1);
      const [box = "", mark] = BOX.exec(content) ?? [];
      const text = content.slice(box.length).trim();
      return {
        first: start.line - 1,
        last: position.end.line - 1,
        prefix: line.slice(0, start.column - 1),
        mark,
        text,
        heading,
        inner: bulletsIn(children, lines, text),
      };
    });
  });
}

const holdsBox = ({ mark, inner }: Bullet): boolean => mark !== undefined || inner.some(holdsBox);

function outermostBoxes(bullets: Bullet[]): Bullet[] {
  return bullets.flatMap((it) => (it.mark === undefined ? outermostBoxes(it.inner) : [it]));
}

/** The list items that are not a task, not part of one, and not the label of a group of tasks. */
function withoutBox(bullets: Bullet[]): Bullet[] {
  return bullets
    .filter(({ mark }) => mark === undefined)
    .flatMap((it) => (holdsBox(it) ? withoutBox(it.inner) : [it]));
}

/** A box with no text of its own is replaced by the tasks inside it, if it has any. */
function entriesOf(task: Bullet, lines: string[]): Entry[] {
  const { first, last, prefix, mark, text, heading } = task;
  const where = `line ${first + 1}`;
  if (mark && !TICK.test(mark)) {
    throw unreadable(`The box [${mark}] in ${where} is neither open nor done. Write [ ] or [x].`);
  }
  const parts = outermostBoxes(task.inner);
  const children = parts.flatMap((part) => entriesOf(part, lines));
  const rest = lines
    .slice(first + 1, last + 1)
    .filter(
      (_, at) => !parts.some((part) => part.first <= first + 1 + at && first + 1 + at <= part.last),
    )
    .map((line) => outdent(line, prefix));
  const [line, ...body] = [text, ...rest].join("\n").trim().split("\n");
  if (!line || !oneLine(line)) return children;
  const { title, description } = titled(line, flushLeft(body));
  const key = `task ${title.normalize("NFC")}`;
  return [{ key, where, title, description, done: Boolean(mark), section: heading, children }];
}

/** A later line of a list item, without the quote marks and the indentation that keep it in there. */
function outdent(line: string, prefix: string): string {
  const quotes = prefix.split(">").length - 1;
  const unquote = (text: string) => text.replace(new RegExp(`^(\\s*> ?){0,${quotes}}`), "");
  const width = (text: string) =>
    [...text].reduce((sum, char) => (char === "\t" ? sum + 4 - (sum % 4) : sum + 1), 0);
  const indent = width(unquote(prefix));
  const text = unquote(line);
  let cut = 0;
  while (/[ \t]/.test(text.charAt(cut)) && width(text.slice(0, cut)) < indent) cut++;
  return text.slice(cut);
}

/**
 * Removes the indentation of text directly under the title, which is often just aligned with it. After a
 * blank line, indentation means code and is kept.
 */
function flushLeft(body: string[]): string {
  const indent = /^[ \t]*/.exec(body[0] ?? "")?.[0] ?? "";
  const lines = body.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  return lines.join("\n").replace(/^\s*\n/, "");
}
