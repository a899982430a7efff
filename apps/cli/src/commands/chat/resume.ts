import { renderResumed } from "../../render/receipt.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";

export default class Resume extends TroupeCommand {
  static override summary = "Continue an interrupted operation.";
  static override description =
    "Its sessions go on from their transcripts, with the model key of this shell.";
  static override examples = ["nxc resume --thread t_8f3k2m9x4q7b"];
  static override flags = {
    thread: Flags.string({
      summary: "Any thread of the operation.",
      helpValue: "THREAD",
      required: true,
    }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Resume);
    const workspace = await this.workspace();
    const resumed = await workspace.resume({ thread: flags.thread });
    return { json: resumed, text: renderResumed(resumed), warnings: resumed.warnings };
  }
}
