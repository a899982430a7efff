import { renderAudit } from "../render/audit.js";
import { type Report, TroupeCommand } from "../shell/command.js";
import { Args, Flags } from "../shell/oclif.js";

export default class Audit extends TroupeCommand {
  static override summary =
    "Show the history of an operation or a workflow, with every rule that was read.";
  static override examples = [
    "nxs audit wf_5k2m9x7qd4ha",
    "nxs audit t_8c3n0v6ry1pb --rules",
    "nxs audit gateway",
  ];
  static override args = {
    id: Args.string({
      description: "A workflow instance, any thread of an operation, or `gateway` for its reloads.",
      required: true,
    }),
  };
  static override flags = {
    rules: Flags.boolean({ summary: "Show only the rules that were read." }),
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Audit);
    const { workflows } = await this.workspace();
    const whole = await workflows.audit(args.id);
    const readings = whole.events.filter(({ type }) => type === "rule-read");
    const audit = flags.rules ? { ...whole, events: readings } : whole;
    return { json: audit, text: renderAudit(audit) };
  }
}
