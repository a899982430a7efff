import { renderItems } from "../../render/board.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Args } from "../../shell/oclif.js";
import { limitFlag } from "../flags.js";

export default class Search extends TroupeCommand {
  static override summary = "Find the items, closed ones too, that hold every word of a text.";
  static override examples = ['nxf search "login redirect"'];
  static override args = {
    text: Args.string({ description: "Words, or parts of words.", required: true }),
  };
  static override flags = { limit: limitFlag() };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Search);
    const { board } = await this.workspace();
    const found = await board.search(args.text, { limit: flags.limit });
    return { json: found, text: renderItems(found, "No item holds all of those words.") };
  }
}
