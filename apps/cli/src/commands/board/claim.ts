import { renderChange } from "../../render/board.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { itemArgs } from "./flags.js";

export default class Claim extends TroupeCommand {
  static override summary = "Take an item to work on.";
  static override description =
    "It fails if the item is taken, blocked or closed. Of simultaneous claims exactly one wins.";
  static override examples = ["nxf claim 4f2a"];
  static override args = itemArgs;

  async run(): Promise<Report> {
    const { args } = await this.input(Claim);
    const { board } = await this.workspace();
    const item = await board.claim(args.id);
    return { json: item, text: renderChange("Claimed", item) };
  }
}
