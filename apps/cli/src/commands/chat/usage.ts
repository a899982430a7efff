import { renderSpending } from "../../render/spending.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { durationFlag } from "../flags.js";

export default class Usage extends TroupeCommand {
  static override summary = "Show tokens and cost by operation, persona and model.";
  static override description =
    "CACHED is the share of the input that was read from the prompt cache. Cost is shown only where every model has a price in nxs.yaml.";
  static override examples = ["nxc usage", "nxc usage --since 12h", "nxc usage --since 7d --json"];
  static override flags = {
    since: durationFlag({ summary: "Count only the requests of this period, such as 12h or 7d." }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Usage);
    const workspace = await this.workspace();
    const report = await workspace.usage({ sinceMs: flags.since });
    return { json: report, text: renderSpending(report) };
  }
}
