import { type Report, TroupeCommand } from "../../shell/command.js";
import { Args } from "../../shell/oclif.js";
import { dim } from "../../terminal/text.js";
import { instanceId } from "./flags.js";

export default class Read extends TroupeCommand {
  static override summary = "Print an instance's copy of a rule, and record that it was read.";
  static override examples = ["nxs workflow read wf_5k2m9x7qd4ha review.release.notes"];
  static override args = {
    id: instanceId,
    subject: Args.string({ description: "The rule's subject.", required: true }),
  };

  async run(): Promise<Report> {
    const { args } = await this.input(Read);
    const { workflows } = await this.workspace();
    const rule = await workflows.read({ workflowId: args.id, subject: args.subject });
    const aside = dim(`Read for ${args.id}: ${rule.subject} ${rule.hash}`);
    return { json: rule, text: rule.body, aside };
  }
}
