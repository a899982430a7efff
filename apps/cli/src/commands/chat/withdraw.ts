import { renderWithdrawn } from "../../render/receipt.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";

export default class Withdraw extends TroupeCommand {
  static override summary = "Take an operation back: end its sessions and drop its queued work.";
  static override description =
    "It returns when their processes have ended. No file is reverted, and the receipt lists what is uncommitted.";
  static override examples = ["nxc withdraw --thread t_8f3k2m9x4q7b"];
  static override flags = {
    thread: Flags.string({
      summary: "The operation's root thread.",
      helpValue: "THREAD",
      required: true,
    }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Withdraw);
    const workspace = await this.workspace();
    const withdrawn = await workspace.withdraw({ thread: flags.thread });
    return { json: withdrawn, text: renderWithdrawn(withdrawn), warnings: withdrawn.warnings };
  }
}
