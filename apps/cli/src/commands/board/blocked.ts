import { renderItems } from "../../render/board.js";
import { type Report, TroupeCommand } from "../../shell/command.js";

export default class Blocked extends TroupeCommand {
  static override summary = "List the items that wait for others.";
  static override examples = ["nxf blocked"];

  async run(): Promise<Report> {
    await this.input(Blocked);
    const { board } = await this.workspace();
    const found = await board.blocked();
    return { json: found, text: renderItems(found, "Nothing is blocked.") };
  }
}
