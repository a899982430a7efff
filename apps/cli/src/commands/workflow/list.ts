import { renderInstances } from "../../render/workflow.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { limitFlag } from "../flags.js";

export default class List extends TroupeCommand {
  static override summary = "List the instances, newest first.";
  static override examples = ["nxs workflow list", "nxs workflow list --limit 500"];
  static override flags = { limit: limitFlag("How many. Default: 50.") };

  async run(): Promise<Report> {
    const { flags } = await this.input(List);
    const { workflows } = await this.workspace();
    const found = await workflows.list({ limit: flags.limit });
    return { json: found, text: renderInstances(found.instances, this.context.now()) };
  }
}
