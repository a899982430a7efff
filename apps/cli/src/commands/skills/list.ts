import { renderRules } from "../../render/rules.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { config } from "../flags.js";
import { verb } from "./flags.js";

export default class List extends TroupeCommand {
  static override summary = "List every rule, without its text.";
  static override examples = ["nxs skills list", "nxs skills list --verb review"];
  static override flags = { verb, config };

  async run(): Promise<Report> {
    const { flags } = await this.input(List);
    const { rules } = await this.workspace({ config: flags.config });
    const found = await rules.list({ verb: flags.verb });
    return { json: found, text: renderRules(found.rules) };
  }
}
