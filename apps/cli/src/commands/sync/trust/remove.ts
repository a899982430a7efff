import { type Report, TroupeCommand } from "../../../shell/command.js";
import { targetArgs, targetFlags, targetOf } from "./target.js";

export default class TrustRemove extends TroupeCommand {
  static override summary = "Stop trusting a workspace or a machine.";
  static override description = "What it sends from now on starts nothing.";
  static override examples = [
    "nxs sync trust remove --workspace acme/lib",
    "nxs sync trust remove KEY",
  ];
  static override args = targetArgs;
  static override flags = targetFlags;

  async run(): Promise<Report> {
    const { args, flags } = await this.input(TrustRemove);
    const target = targetOf(args.key, flags.workspace);
    const { trust } = await this.workspace();
    const entry = await trust.remove(target);
    return { json: entry, text: `This workspace no longer trusts the ${entry.kind} ${entry.id}.` };
  }
}
