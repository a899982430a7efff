import { type Report, TroupeCommand } from "../../../shell/command.js";
import { targetArgs, targetFlags, targetOf } from "./target.js";

export default class TrustAdd extends TroupeCommand {
  static override summary = "Trust a workspace or a machine, and pin its key.";
  static override description = "It takes trust on both sides, so run this there too.";
  static override examples = ["nxs sync trust add --workspace acme/lib", "nxs sync trust add KEY"];
  static override args = targetArgs;
  static override flags = targetFlags;

  async run(): Promise<Report> {
    const { args, flags } = await this.input(TrustAdd);
    const target = targetOf(args.key, flags.workspace);
    const { trust } = await this.workspace();
    const entry = await trust.add(target);
    return { json: entry, text: `This workspace now trusts the ${entry.kind} ${entry.id}.` };
  }
}
