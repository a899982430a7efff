import { renderInstances } from "../../render/workflow.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";

export default class List extends TroupeCommand {
  static override summary = "List the instances, newest first.";
  static override examples = ["nxs workflow list", "nxs workflow list --limit 500"];
  static override flags = {
    limit: Flags.integer({ summary: "How many. Default: 50.", min: 1, helpValue: "N" }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(List);
    const { workflows } = await this.workspace();
    const found = await workflows.list({ limit: flags.limit });
    return { json: found, text: renderInstances(found.instances, this.context.now()) };
  }
}
