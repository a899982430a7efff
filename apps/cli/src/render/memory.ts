import { count } from "@troupe/core";
import type { MemoryMigration, MemoryView } from "@troupe/engine";
import { bold, dim, indent, lines, paragraphs, type Text } from "../terminal/text.js";

export function renderMemories(memories: readonly MemoryView[], whenEmpty: string): Text {
  if (memories.length === 0) return whenEmpty;
  return paragraphs(
    memories.map(({ key, category, author, updated_at, text }) =>
      lines([[bold(key), dim(`  ${category}  ${author}  ${updated_at}`)], indent(text)]),
    ),
  );
}

export function renderMemoryMigration({ dry_run, sections, backup }: MemoryMigration): Text {
  if (sections.length === 0)
    return "There is nothing to move: CLAUDE.md is missing, empty or already migrated.";
  return lines([
    `${dry_run ? "Would move" : "Moved"} ${count(sections.length, "section")} of CLAUDE.md into memories:`,
    ...sections.map(({ key, text }) => [`  ${key}  `, dim(count(text.split("\n").length, "line"))]),
    backup ? `The original is kept as ${backup}.` : "Nothing was changed.",
  ]);
}
