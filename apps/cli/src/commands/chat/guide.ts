import { findPage, tableOfContents } from "../../guide/manual.js";
import { renderContents } from "../../render/guide.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Args } from "../../shell/oclif.js";

export default class Guide extends TroupeCommand {
  static override summary = "Print a page of the manual, or list its topics.";
  static override examples = ["nxc guide", "nxc guide personas | less"];
  static override args = {
    topic: Args.string({ description: "The page to print." }),
  };

  async run(): Promise<Report> {
    const { args } = await this.input(Guide);
    if (args.topic === undefined) {
      const topics = tableOfContents();
      return { json: { topics }, text: renderContents(topics) };
    }
    const page = findPage(args.topic);
    return { json: page, text: page.text };
  }
}
