import { TroupeCommand } from "../../framework/command.js";
import { Args, keyOf, onceFlag } from "../../framework/flags.js";
import type { Report } from "../../framework/report.js";
import { renderDecided } from "../../render/receipt.js";

const approval = Args.string({
  description: "The approval's id, from `nxc status`.",
  required: true,
});

export class Approve extends TroupeCommand {
  static override summary =
    "Let a call run that waits for a person, once and with exactly its input.";
  static override examples = ["nxc approve s_8f3k2m9x4q7b-1"];
  static override args = { approval, note: Args.string({ description: "For the record." }) };
  static override flags = onceFlag;

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Approve);
    const decided = await (await this.workspace()).approve({ ...args, ...keyOf(flags) });
    return { json: decided, text: renderDecided(decided), warnings: decided.warnings };
  }
}

export class Deny extends TroupeCommand {
  static override summary =
    "Refuse a call that waits for a person. The persona is told, and goes on.";
  static override examples = ['nxc deny s_8f3k2m9x4q7b-1 "Refund only the shipping."'];
  static override args = { approval, note: Args.string({ description: "Why, for the persona." }) };
  static override flags = onceFlag;

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Deny);
    const decided = await (await this.workspace()).deny({ ...args, ...keyOf(flags) });
    return { json: decided, text: renderDecided(decided), warnings: decided.warnings };
  }
}
