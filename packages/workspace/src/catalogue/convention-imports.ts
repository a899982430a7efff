import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { type Diagnostic, errorMessage } from "@troupe/core";

/** As in Claude Code. */
const MOST_HOPS = 4;

const REFERENCE = /(?<=^|[\s(*_])@((?:\\ |[^\s\\@])+)/g;
/** A missing path is reported only if it has an extension. Otherwise it may be a person's handle or an annotation. */
const LOOKS_LIKE_FILE = /[^/.]\.[a-z][a-z0-9]{0,4}$/;
const PRIVATE = /^(\.\.|\.git|\.nxs)(\/|$)/;

interface Reference {
  path: string;
  line: number;
  column: number;
}

/** Follows each `@path` that stays within the workspace. A file is read once, and `room` is in bytes. */
export async function followImports(root: string, start: string, text: string, room: number) {
  const files: { file: string; text: string }[] = [];
  const imported = new Set<string>();
  const diagnostics: Diagnostic[] = [];
  const seen = new Set([realpathSync.native(start)]);
  let left = room;

  /** Gives why the file is not followed, if that is worth a warning. */
  function read(file: string, written: string, hops: number): string | undefined {
    const real = existsSync(file) ? realpathSync.native(file) : undefined;
    if (real ? seen.has(real) || !statSync(real).isFile() : !LOOKS_LIKE_FILE.test(written)) return;
    const isOurs = (path: string) => !PRIVATE.test(relative(realpathSync.native(root), path));
    if (written.startsWith("~") || !isOurs(real ?? file))
      return "it is not among the workspace's files";
    if (hops > MOST_HOPS) return `it is more than ${MOST_HOPS} imports deep`;
    imported.add(file).add(real ?? file);
    if (!real) return "there is no such file";
    const { size } = statSync(real);
    if (size > left) return "the conventions would be over 1 MiB";
    const content = new TextDecoder().decode(readFileSync(real)).replaceAll("\r\n", "\n");
    if (content.includes("\0")) return "it is not text";
    seen.add(real);
    left -= size;
    files.push({ file, text: content });
    queue.push({ from: file, text: content, hops: hops + 1 });
    return undefined;
  }

  const queue = [{ from: start, text, hops: 1 }];
  for (const { from, text, hops } of queue) {
    for (const { path, ...at } of await referencesIn(text)) {
      let why: string | undefined;
      try {
        why = read(resolve(dirname(from), path), path, hops);
      } catch (cause) {
        why = errorMessage(cause);
      }
      if (!why) continue;
      const msg = `${JSON.stringify(`@${path}`)} is not followed: ${why}.`;
      const remedy = "Correct it or, if it is no import, put it in backticks.";
      diagnostics.push({
        severity: "warning",
        code: "not_imported",
        file: from,
        ...at,
        msg,
        remedy,
      });
    }
  }
  return { files, imported: [...imported], diagnostics };
}

/** Finds `@path` references outside code and comments. Few files have any, so the parser is loaded only if needed. */
async function referencesIn(markdown: string): Promise<Reference[]> {
  if (markdown.search(REFERENCE) < 0) return [];
  const { fromMarkdown } = await import("mdast-util-from-markdown");
  const tree = fromMarkdown(markdown);
  const prose = markdown.split("");
  const nodes = [...tree.children];
  for (const node of nodes) {
    if ("children" in node) for (const child of node.children) nodes.push(child);
    const isComment = node.type === "html" && node.value.trimStart().startsWith("<!--");
    if (isComment || node.type === "code" || node.type === "inlineCode")
      prose.fill(" ", node.position?.start.offset, node.position?.end.offset);
  }
  return Array.from(prose.join("").matchAll(REFERENCE), ({ 1: written = "", index }) => ({
    // A sentence's punctuation and a heading's anchor are no part of the path.
    path: written.replace(/#.*|[.,;:!?)*_]+$/g, "").replaceAll("\\ ", " "),
    line: markdown.slice(0, index).split("\n").length,
    column: index - markdown.lastIndexOf("\n", index),
  }));
}
