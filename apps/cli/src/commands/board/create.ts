import { renderChange } from "../../render/board.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";
import { fieldFlags } from "./flags.js";

export default class Create extends TroupeCommand {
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
    "depends-on": Flags.string({
      summary: "An item to wait for. May be repeated.",
      helpValue: "ID",
      multiple: true,
    }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Create);
    const { board } = await this.workspace();
    const { title, type, priority, description, parent } = flags;
    const dependsOn = flags["depends-on"]?.flatMap((ids) => ids.split(","));
    const item = await board.create({ title, type, priority, description, parent, dependsOn });
    return { json: item, text: renderChange("Created", item) };
  }
}
