import { type Report, TroupeCommand } from "../../shell/command.js";
import { Args, Flags } from "../../shell/oclif.js";
import { config } from "../flags.js";
import { jsonObject } from "./flags.js";
import { instanceReport } from "./report.js";

export default class Start extends TroupeCommand {
  static override summary = "Start an instance of a workflow.";
  static override description = "The instance keeps the workflow and its rules as they are now.";
  static override examples = [`nxs workflow start release --input '{"tag": "v1.2.0"}'`];
  static override args = {
    workflow: Args.string({ description: "The workflow's id.", required: true }),
  };
  static override flags = {
    input: jsonObject({ summary: "The workflow's input." }),
    "run-id": Flags.string({
      summary: "Starting again with this key gives the same instance.",
      helpValue: "KEY",
    }),
    config,
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Start);
    const { workflows } = await this.workspace({ config: flags.config });
    const view = await workflows.start({
      definitionId: args.workflow,
      input: flags.input,
      runId: flags["run-id"],
      signal: this.context.catchInterrupt(),
    });
    return instanceReport(view);
  }
}
