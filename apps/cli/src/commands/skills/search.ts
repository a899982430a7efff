import { renderRuleHits } from "../../render/rules.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Args, Flags } from "../../shell/oclif.js";
import { config, limitFlag } from "../flags.js";
import { verb } from "./flags.js";

export default class Search extends TroupeCommand {
  static override summary = "Find rules, workflows and personas, the best match first.";
  static override examples = [
    'nxs skills search "adversarial review"',
    "nxs skills search release --kind workflow",
  ];
  static override args = { text: Args.string({ description: "Any text.", required: true }) };
  static override flags = {
    kind: Flags.string({ summary: "Only skill, workflow or persona.", helpValue: "KIND" }),
    verb,
    limit: limitFlag("At most this many. Default: 10."),
    config,
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Search);
    const { rules } = await this.workspace({ config: flags.config });
    const { kind, verb, limit } = flags;
    const found = await rules.search(args.text, { kind, verb, limit });
    return { json: found, text: renderRuleHits(found.items) };
  }
}
