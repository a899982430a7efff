import { renderStatus } from "../../render/status.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";

export default class Status extends TroupeCommand {
  static override summary = "Show who works, waits or is stuck, and since when.";
  static override description =
    "Each operation is a tree of threads, with a channel's members under it and their step and pass. A line ends with the thread's id and its session's.";
  static override examples = [
    "nxc status",
    "nxc status --all",
    "nxc status --thread t_8f3k2m9x4q7b",
  ];
  static override flags = {
    all: Flags.boolean({ summary: "Include the operations that have ended." }),
    thread: Flags.string({ summary: "Show only this thread's operation.", helpValue: "THREAD" }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Status);
    const workspace = await this.workspace();
    const status = await workspace.status({ all: flags.all, thread: flags.thread });
    return {
      json: status,
      text: renderStatus(status, this.context.now(), flags.all),
      warnings: status.warnings,
    };
  }
}
