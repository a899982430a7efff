import { fromMarkdown } from "mdast-util-from-markdown";
import { toString as plainText } from "mdast-util-to-string";
import {
  hasMarker,
  hasPointer,
  isWrittenIn,
  MARKER,
  replacePointer,
  withoutOwnLines,
} from "./claude-md.js";
import { slug } from "./decide.js";
import { CONVENTION, type Memory } from "./memory.js";

const INTRODUCTION = "introduction";

export interface Section {
  key: string;
  text: string;
}

export interface Migration {
  /** What `CLAUDE.md` is to hold. It has every line that it had, but for the pointer. */
  markdown: string;
  /** The keys of the stored conventions that take the pointer's place. */
  restored: string[];
}

/** Adds the marker to a `CLAUDE.md`, and replaces its pointer line, if any, with the stored conventions. */
export function planMigration(source: string, stored: readonly Memory[]): Migration {
  const conventions = stored.filter(({ category }) => category === CONVENTION);
  const restored = hasPointer(source) ? conventions.filter((it) => !isWrittenIn(source, it)) : [];
  const asInFile = (text: string) =>
    text.replace(/\r?\n/g, source.includes("\r\n") ? "\r\n" : "\n");
  const filled = replacePointer(source, asInFile(restored.map(asSection).join("\n\n")));
  const ending = `${filled.endsWith("\n") ? "" : "\n"}\n${MARKER}\n`;
  const markdown = hasMarker(filled) ? filled : filled + asInFile(ending);
  return { markdown, restored: restored.map(({ key }) => key) };
}

function asSection({ key, text }: Memory, index: number): string {
  const hasHeading = fromMarkdown(text).children[0]?.type === "heading";
  const isIntroduction = index === 0 && key === INTRODUCTION;
  return (hasHeading || isIntroduction ? text : `## ${key}\n\n${text}`).trimEnd();
}

/** The sections of a `CLAUDE.md`, each under a key of its own. A key that is taken gets a number. */
export function keyedSections(markdown: string, taken: readonly string[]): Section[] {
  const used = new Set(taken);
  return sectionsOf(withoutOwnLines(markdown.replace(/\r\n?/g, "\n"))).map(({ name, text }) => {
    let key = name;
    for (let number = 2; used.has(key); number++) key = `${name}-${number}`;
    used.add(key);
    return { key, text };
  });
}

/** Splits before each main heading. Only blank lines are lost. */
function sectionsOf(source: string): { name: string; text: string }[] {
  // The parser skips a leading byte order mark without counting it in its offsets.
  const markdown = source.replace(/^\ufeff+/, "");
  const headings = fromMarkdown(markdown).children.filter((node) => node.type === "heading");
  const highest = headings.reduce((depth, heading) => Math.min(depth, heading.depth), 6);
  const cuts = headings
    .filter(({ depth }) => depth <= Math.max(2, highest))
    .map((heading) => ({
      name: slug(plainText(heading)) || "section",
      at: heading.position?.start.offset ?? 0,
    }));
  return [{ name: INTRODUCTION, at: 0 }, ...cuts]
    .map(({ name, at }, index) => ({
      name,
      text: markdown
        .slice(at, cuts[index]?.at)
        .replace(/^\s*\n/, "")
        .trimEnd(),
    }))
    .filter(({ text }) => text !== "");
}
