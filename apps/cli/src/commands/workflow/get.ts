import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";
import { instanceId } from "./flags.js";
import { instanceReport } from "./report.js";

export default class Get extends TroupeCommand {
  static override summary = "Show where an instance stands, and its next moves.";
  static override examples = [
    "nxs workflow get wf_5k2m9x7qd4ha",
    "nxs workflow get wf_5k2m9x7qd4ha --transition approve",
  ];
  static override args = { id: instanceId };
  static override flags = {
    transition: Flags.string({ summary: "Say why this may or may not fire.", helpValue: "NAME" }),
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Get);
    const { workflows } = await this.workspace();
    const signal = this.context.catchInterrupt();
    const view = await workflows.get({ workflowId: args.id, transition: flags.transition, signal });
    return instanceReport(view);
  }
}
