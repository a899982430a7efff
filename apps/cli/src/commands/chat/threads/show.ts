import { renderThread } from "../../../render/threads.js";
import { type Report, TroupeCommand } from "../../../shell/command.js";
import { Args } from "../../../shell/oclif.js";

export default class ThreadsShow extends TroupeCommand {
  static override summary = "Print a thread's messages.";
  static override examples = ["nxc threads show t_8f3k2m9x4q7b"];
  static override args = {
    thread: Args.string({ description: "The thread's id.", required: true }),
  };

  async run(): Promise<Report> {
    const { args } = await this.input(ThreadsShow);
    const workspace = await this.workspace();
    const thread = await workspace.thread(args.thread);
    return { json: thread, text: renderThread(thread) };
  }
}
