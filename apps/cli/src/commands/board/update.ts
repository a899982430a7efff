import { renderChange } from "../../render/board.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { UsageError } from "../../shell/failure.js";
import { Flags } from "../../shell/oclif.js";
import { fieldFlags, itemArgs } from "./flags.js";

export default class Update extends TroupeCommand {
  static override summary = "Change an item.";
  static override description =
    "An empty --assignee or --parent clears it. Setting the status back to open also releases the item.";
  static override examples = [
    "nxf update 4f2a --priority 0",
    "nxf update 4f2a --status open",
    'nxf update 4f2a --parent ""',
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
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Update);
    const { title, type, priority, description, status } = flags;
    const assignee = flags.assignee === "" ? null : flags.assignee;
    const parent = flags.parent === "" ? null : flags.parent;
    const changes = { title, type, priority, description, status, assignee, parent };
    if (Object.values(changes).every((value) => value === undefined)) {
      throw new UsageError("Say what to change, such as --priority 1.");
    }
    const { board } = await this.workspace();
    const item = await board.update(args.id, changes);
    return { json: item, text: renderChange("Updated", item) };
  }
}
