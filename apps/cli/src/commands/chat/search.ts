import { renderHits } from "../../render/search.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Args } from "../../shell/oclif.js";
import { limitFlag } from "../flags.js";

export default class Search extends TroupeCommand {
  static override summary = "Find the messages that hold every word of a text, best first.";
  static override description =
    "It shows 20 unless --limit says otherwise. A session finds only what it may read.";
  static override examples = ['nxc search "rounding error"', "nxc search migration --limit 5"];
  static override args = {
    text: Args.string({ description: "Whole words. No sign is an operator.", required: true }),
  };
  static override flags = { limit: limitFlag() };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Search);
    const workspace = await this.workspace();
    const found = await workspace.search({ text: args.text, limit: flags.limit });
    return { json: found, text: renderHits(found.hits, this.context.now()) };
  }
}
