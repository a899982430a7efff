import { count } from "@troupe/core";
import type { MemoryMigration, MemoryView } from "@troupe/engine";
import { TroupeCommand } from "../framework/command.js";
import { Args, Flags, keyOf, onceFlag } from "../framework/flags.js";
import { readMessage } from "../framework/message.js";
import type { Report } from "../framework/report.js";
import { bold, dim, indent, lines, paragraphs, type Text } from "../terminal/text.js";

export class Remember extends TroupeCommand {
  static override summary = "Keep a note that later sessions start with.";
  static override examples = [
    'nxm remember "The staging database is reset on Mondays." --key staging',
    "nxm remember - --key commits --category convention < commits.md",
  ];
  static override args = {
    text: Args.string({ description: "The note, or - to read it from stdin.", required: true }),
  };
  static override flags = {
    key: Flags.string({
      summary: "Its name. Remembering a key again replaces the note.",
      helpValue: "KEY",
    }),
    category: Flags.string({
      summary: "Default: note. A convention is never left out of a prime block.",
      helpValue: "CATEGORY",
    }),
    ...onceFlag,
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Remember);
    const { text, warnings } = await readMessage(args.text, undefined, this.context);
    const { memory } = await this.workspace();
    const kept = await memory.remember(
      { text, key: flags.key, category: flags.category },
      keyOf(flags),
    );
    return {
      json: { ...kept, warnings },
      text: `Remembered ${kept.key} (${kept.category}).`,
      warnings,
    };
  }
}

export class Recall extends TroupeCommand {
  static override summary = "Find the memories that hold every word of a text.";
  static override examples = ['nxm recall "staging database"'];
  static override args = {
    text: Args.string({ description: "Words, or parts of words.", required: true }),
  };

  async run(): Promise<Report> {
    const { args } = await this.input(Recall);
    const { memory } = await this.workspace();
    const found = await memory.recall(args.text);
    return {
      json: found,
      text: renderMemories(found.memories, "No memory holds all of those words."),
    };
  }
}

export class Memories extends TroupeCommand {
  static override summary = "Print every memory.";
  static override examples = ["nxm memories", "nxm memories --category convention"];
  static override flags = {
    category: Flags.string({
      summary: "Only the memories of this category.",
      helpValue: "CATEGORY",
    }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Memories);
    const { memory } = await this.workspace();
    const found = await memory.list({ category: flags.category });
    return {
      json: found,
      text: renderMemories(found.memories, "No memories to show. `nxm remember TEXT` keeps one."),
    };
  }
}

export class Forget extends TroupeCommand {
  static override summary = "Drop a memory.";
  static override examples = ["nxm forget staging"];
  static override args = { key: Args.string({ description: "The memory's key.", required: true }) };
  static override flags = onceFlag;

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Forget);
    const { memory } = await this.workspace();
    const forgotten = await memory.forget(args.key, keyOf(flags));
    return { json: forgotten, text: `Forgot ${forgotten.key}.` };
  }
}

export class MemoryMigrate extends TroupeCommand {
  static override summary = "Make the sections of CLAUDE.md memories, in every clone.";
  static override description =
    "They stay in the file, which gains one comment. If the file only points to stored conventions, those are written back into it.";
  static override examples = ["nxm migrate --dry-run", "nxm migrate"];
  static override flags = {
    "dry-run": Flags.boolean({ summary: "Show the sections and their keys, and change nothing." }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(MemoryMigrate);
    const { memory } = await this.workspace();
    const migration = await memory.migrate({ dryRun: flags["dry-run"] });
    return {
      json: migration,
      text: renderMemoryMigration(migration),
      warnings: migration.warnings,
    };
  }
}

export class MemoryPrime extends TroupeCommand {
  static override summary = "Print the memories' section of the prime block.";
  static override examples = ["nxm prime"];

  async run(): Promise<Report> {
    await this.input(MemoryPrime);
    const { memory } = await this.workspace();
    const section = await memory.prime();
    return { json: section, text: section.text };
  }
}

function renderMemories(memories: readonly MemoryView[], whenEmpty: string): Text {
  if (memories.length === 0) return whenEmpty;
  return paragraphs(
    memories.map(({ key, category, author, updated_at, text }) =>
      lines([[bold(key), dim(`  ${category}  ${author}  ${updated_at}`)], indent(text)]),
    ),
  );
}

function renderMemoryMigration({ dry_run, changed, sections, restored }: MemoryMigration): Text {
  if (sections.length === 0) return "There is nothing to migrate: CLAUDE.md is missing or empty.";
  const verb = dry_run ? "Would write" : "Wrote";
  return lines([
    ...(restored.length > 0
      ? [`${verb} ${count(restored.length, "stored convention")} back into CLAUDE.md.`]
      : []),
    `The memories ${dry_run && changed ? "would include" : "include"} ${count(sections.length, "section")} of CLAUDE.md:`,
    ...sections.map(({ key, text }) => [`  ${key}  `, dim(count(text.split("\n").length, "line"))]),
    changed && !dry_run
      ? "Commit CLAUDE.md, so that every clone has them."
      : "The file was not changed.",
  ]);
}
