import { renderHeld } from "../../render/sync.js";
import { type Report, TroupeCommand } from "../../shell/command.js";

export default class Held extends TroupeCommand {
  static override summary = "Show the board and memory edits of machines that are not trusted.";
  static override description =
    "They stay off the board and out of every prompt until their machine is trusted.";
  static override examples = ["nxs sync held"];

  async run(): Promise<Report> {
    await this.input(Held);
    const { sync } = await this.workspace();
    const found = await sync.held();
    return { json: found, text: renderHeld(found.edits) };
  }
}
