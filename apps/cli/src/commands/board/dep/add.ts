import { renderChange } from "../../../render/board.js";
import { type Report, TroupeCommand } from "../../../shell/command.js";
import { dependencyArgs } from "../flags.js";

export default class DepAdd extends TroupeCommand {
  static override summary = "Make one item wait for another.";
  static override description = "A dependency that would close a cycle is refused.";
  static override examples = ["nxf dep add 4f2a 91be"];
  static override args = dependencyArgs;

  async run(): Promise<Report> {
    const { args } = await this.input(DepAdd);
    const { board } = await this.workspace();
    const item = await board.addDependency(args.id, args.on);
    return { json: item, text: renderChange("Updated", item) };
  }
}
