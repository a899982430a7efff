import { renderChange } from "../../render/board.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";
import { itemArgs } from "./flags.js";

export default class Close extends TroupeCommand {
  static override summary = "Finish an item, which frees those that wait for it.";
  static override examples = ['nxf close 4f2a --reason "Fixed, with a test."'];
  static override args = itemArgs;
  static override flags = { reason: Flags.string({ summary: "How it ended.", helpValue: "TEXT" }) };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Close);
    const { board } = await this.workspace();
    const item = await board.close(args.id, { reason: flags.reason });
    return { json: item, text: renderChange("Closed", item) };
  }
}
