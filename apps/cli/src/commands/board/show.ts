import { renderItem } from "../../render/board.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { itemArgs } from "./flags.js";

export default class Show extends TroupeCommand {
  static override summary = "Print an item in full, with its threads.";
  static override examples = ["nxf show i_4f2a9c81d07e", "nxf show 4f2a"];
  static override args = itemArgs;

  async run(): Promise<Report> {
    const { args } = await this.input(Show);
    const { board } = await this.workspace();
    const item = await board.show(args.id);
    return { json: item, text: renderItem(item) };
  }
}
