import { renderChange } from "../../../render/board.js";
import { type Report, TroupeCommand } from "../../../shell/command.js";
import { dependencyArgs } from "../flags.js";

export default class DepRemove extends TroupeCommand {
  static override summary = "Stop one item waiting for another.";
  static override examples = ["nxf dep remove 4f2a 91be"];
  static override args = dependencyArgs;

  async run(): Promise<Report> {
    const { args } = await this.input(DepRemove);
    const { board } = await this.workspace();
    const item = await board.removeDependency(args.id, args.on);
    return { json: item, text: renderChange("Updated", item) };
  }
}
