import { TroupeCommand } from "../../framework/command.js";
import { fromArgument } from "../../framework/decode.js";
import { Args, Flags, keyOf, onceFlag } from "../../framework/flags.js";
import { type Report, UsageError } from "../../framework/report.js";
import { renderChange, renderImport } from "../../render/board.js";
import { itemArgs, readFields, readFile, TEXT_FIELDS, type TextSource } from "./inputs.js";

const MAX_IMPORT_MEBIBYTES = 32;

const priority = Flags.custom<number>({
  async parse(typed) {
    if (/^p?[0-4]$/i.test(typed)) return Number(typed.at(-1));
    throw new Error(`Give a number from 0 (the most urgent) to 4, not "${typed}".`);
  },
});

const fieldFlags = {
  type: Flags.string({ summary: "One word, such as task, bug or feature.", helpValue: "TYPE" }),
  priority: priority({ summary: "From 0, the most urgent, to 4.", helpValue: "N" }),
  description: Flags.string({ summary: "What there is to do, in full.", helpValue: "TEXT" }),
  parent: Flags.string({ summary: "The item that this is a part of.", helpValue: "ID" }),
};

const fileFlag = (what: string) =>
  Flags.string({ summary: `Read ${what} from this file, or - for stdin.`, helpValue: "FILE" });

const assignment = (source: "text" | "file") =>
  Flags.custom<TextSource>({
    async parse(typed) {
      const field = TEXT_FIELDS.find((name) => typed.startsWith(`${name}=`));
      if (field) return { field, [source]: typed.slice(field.length + 1) };
      throw new Error(
        `Write FIELD=${source.toUpperCase()}, where FIELD is one of ${TEXT_FIELDS.join(", ")}.`,
      );
    },
  });

export class Create extends TroupeCommand {
  static override summary = "Put a work item on the board.";
  static override description = "Unless told otherwise, it is a task of priority 2.";
  static override examples = [
    'nxf create --title "Fix the login redirect" --type bug --priority 1',
    'nxf create --title "Release 2.0" --depends-on i_4f2a9c81d07e',
  ];
  static override flags = {
    title: Flags.string({
      summary: "One line that names the work.",
      helpValue: "TEXT",
      required: true,
    }),
    ...fieldFlags,
    "description-file": fileFlag("the description"),
    dod: Flags.string({ summary: "The definition of done.", helpValue: "TEXT" }),
    "dod-file": fileFlag("the definition of done"),
    quiet: Flags.boolean({ char: "q", summary: "Print the id alone." }),
    "depends-on": Flags.string({
      summary: "An item to wait for. May be repeated.",
      helpValue: "ID",
      multiple: true,
    }),
    ...onceFlag,
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Create);
    const { texts, warnings } = await readFields(
      [
        { field: "description", text: flags.description },
        { field: "description", file: flags["description-file"] },
        { field: "dod", text: flags.dod },
        { field: "dod", file: flags["dod-file"] },
      ],
      this.context,
    );
    const { board } = await this.workspace();
    const { title, type, priority, parent } = flags;
    const dependsOn = flags["depends-on"]?.flatMap((ids) => ids.split(","));
    const item = await board.create({
      title,
      type,
      priority,
      parent,
      dependsOn,
      ...texts,
      ...keyOf(flags),
    });
    const text = flags.quiet ? item.id : renderChange("Created", item);
    return { json: { ...item, warnings }, text, warnings };
  }
}

export class Import extends TroupeCommand {
  static override summary = "Add the tasks of a Markdown list, or GitHub issues, to the board.";
  static override description =
    "It adds all of them or none, in the file's order. What was imported before is not added again.";
  static override examples = [
    "nxf import TODO.md",
    "gh issue list --json number,title,body,labels,url | nxf import -",
  ];
  static override args = {
    file: Args.string({ description: "The file, or - to read stdin.", required: true }),
  };
  static override flags = onceFlag;

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Import);
    const read = await readFile(args.file, this.context, MAX_IMPORT_MEBIBYTES);
    const { board } = await this.workspace();
    const imported = await board.import(read.text, keyOf(flags));
    const warnings = [...read.warnings, ...imported.warnings];
    return { json: { ...imported, warnings }, text: renderImport(imported), warnings };
  }
}

export class Claim extends TroupeCommand {
  static override summary = "Take an item to work on.";
  static override description =
    "It fails if the item is taken, blocked or closed. Of simultaneous claims exactly one wins.";
  static override examples = ["nxf claim 4f2a"];
  static override args = itemArgs;
  static override flags = onceFlag;

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Claim);
    const { board } = await this.workspace();
    const item = await board.claim(args.id, keyOf(flags));
    return { json: item, text: renderChange("Claimed", item) };
  }
}

export class Update extends TroupeCommand {
  static override summary = "Change an item.";
  static override description =
    "An empty --assignee or --parent clears it. Setting the status back to open also releases the item.";
  static override examples = [
    "nxf update 4f2a --priority 0",
    "nxf update 4f2a --status open",
    'nxf update 4f2a --parent ""',
    'nxf update 4f2a --set dod="The redirect has a test." --set-file design=design.md',
  ];
  static override args = itemArgs;
  static override flags = {
    title: Flags.string({ summary: "One line that names the work.", helpValue: "TEXT" }),
    ...fieldFlags,
    status: Flags.option({
      summary: "Where the work stands.",
      options: ["open", "in_progress", "closed"] as const,
    })(),
    assignee: Flags.string({ summary: "Who has the item.", helpValue: "NAME" }),
    set: assignment("text")({
      summary: "Set description, dod or design. May be repeated.",
      helpValue: "FIELD=TEXT",
      multiple: true,
    }),
    "set-file": assignment("file")({
      summary: "The same from a file, or - for stdin.",
      helpValue: "FIELD=FILE",
      multiple: true,
    }),
    ...onceFlag,
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Update);
    const { title, type, priority, description, status, set = [] } = flags;
    const { texts, warnings } = await readFields(
      [{ field: "description", text: description }, ...set, ...(flags["set-file"] ?? [])],
      this.context,
    );
    const assignee = flags.assignee === "" ? null : flags.assignee;
    const parent = flags.parent === "" ? null : flags.parent;
    const changes = { title, type, priority, status, assignee, parent, ...texts };
    if (Object.values(changes).every((value) => value === undefined)) {
      throw new UsageError("Say what to change, such as --priority 1.");
    }
    const { board } = await this.workspace();
    const item = await board.update(args.id, { ...changes, ...keyOf(flags) });
    return { json: { ...item, warnings }, text: renderChange("Updated", item), warnings };
  }
}

export class NoteAdd extends TroupeCommand {
  static override summary = "Leave a note on an item, for whoever works on it next.";
  static override examples = [
    'nxf note add 4f2a "It only fails with an expired cookie."',
    "nxf note add 4f2a - < findings.md",
  ];
  static override args = {
    ...itemArgs,
    text: Args.string({ description: "The note, or - to read it from stdin.", required: true }),
  };
  static override flags = onceFlag;

  async run(): Promise<Report> {
    const { args, flags } = await this.input(NoteAdd);
    const { text, warnings } =
      args.text === "-" ? await readFile("-", this.context) : fromArgument(args.text);
    const { board } = await this.workspace();
    const item = await board.addNote(args.id, text, keyOf(flags));
    return { json: { ...item, warnings }, text: renderChange("Noted on", item), warnings };
  }
}

export class Close extends TroupeCommand {
  static override summary = "Finish an item, which frees those that wait for it.";
  static override examples = ['nxf close 4f2a --reason "Fixed, with a test."'];
  static override args = itemArgs;
  static override flags = {
    reason: Flags.string({ summary: "How it ended.", helpValue: "TEXT" }),
    ...onceFlag,
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Close);
    const { board } = await this.workspace();
    const item = await board.close(args.id, { reason: flags.reason, ...keyOf(flags) });
    return { json: item, text: renderChange("Closed", item) };
  }
}
