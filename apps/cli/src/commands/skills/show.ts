import { renderRule } from "../../render/rules.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Args } from "../../shell/oclif.js";
import { config } from "../flags.js";

export default class Show extends TroupeCommand {
  static override summary = "Print a rule.";
  static override examples = [
    "nxs skills show review.code.adversarial",
    "nxs skills show house/deploy.git.push-safely --json",
  ];
  static override args = {
    subject: Args.string({ description: "With its namespace, if it has one.", required: true }),
  };
  static override flags = { config };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Show);
    const { rules } = await this.workspace({ config: flags.config });
    const rule = await rules.show(args.subject);
    return { json: rule, text: renderRule(rule) };
  }
}
