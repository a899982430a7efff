import { type Report, TroupeCommand } from "../../shell/command.js";
import { Args, Flags } from "../../shell/oclif.js";
import { instanceId, jsonObject } from "./flags.js";
import { instanceReport } from "./report.js";

export default class Submit extends TroupeCommand {
  static override summary = "Move an instance on by one of its transitions.";
  static override description = "This is how a person submits a human transition.";
  static override examples = [
    "nxs workflow submit wf_5k2m9x7qd4ha approve --expected-version 2",
    `nxs workflow submit wf_5k2m9x7qd4ha review --arguments '{"verdict": "ship"}'`,
  ];
  static override args = {
    id: instanceId,
    transition: Args.string({ description: "The transition's name.", required: true }),
  };
  static override flags = {
    arguments: jsonObject({ summary: "The transition's arguments." }),
    "expected-version": Flags.integer({
      summary: "Refuse if the instance has moved on from this version.",
      helpValue: "N",
    }),
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Submit);
    const { workflows } = await this.workspace();
    const view = await workflows.submit({
      workflowId: args.id,
      transition: args.transition,
      expectedVersion: flags["expected-version"],
      arguments: flags.arguments,
      signal: this.context.catchInterrupt(),
    });
    return instanceReport(view);
  }
}
