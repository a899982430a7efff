import { renderItems } from "../../render/board.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";
import { limitFlag } from "../flags.js";

export default class List extends TroupeCommand {
  static override summary = "List the unfinished items, the most urgent first.";
  static override examples = ["nxf list", "nxf list --status closed --limit 10"];
  static override flags = {
    status: Flags.option({
      summary: "Only the items with this status.",
      options: ["open", "in_progress", "closed"] as const,
    })(),
    all: Flags.boolean({ summary: "Add the most recently closed items.", exclusive: ["status"] }),
    limit: limitFlag(),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(List);
    const { board } = await this.workspace();
    const found = await board.list({
      status: flags.all ? "all" : flags.status,
      limit: flags.limit,
    });
    return {
      json: found,
      text: renderItems(found, "No items to show. `nxf create --title TEXT` adds one."),
    };
  }
}
