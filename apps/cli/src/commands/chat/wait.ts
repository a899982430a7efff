import { timeoutFlag, waitForAnswer } from "../../chat/waiting.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";

export default class Wait extends TroupeCommand {
  static override summary = "Wait until a thread needs you, and print its answer.";
  static override description =
    "Progress goes to stderr and the answer alone to stdout. The exit code is 3 if the wait ends with anything but an answer. Ctrl-C stops the waiting, not the work.";
  static override examples = [
    "nxc wait --thread t_8f3k2m9x4q7b",
    "nxc wait --thread t_8f3k2m9x4q7b --timeout 10m > answer.md",
  ];
  static override flags = {
    thread: Flags.string({ summary: "The thread.", helpValue: "THREAD", required: true }),
    timeout: timeoutFlag(),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Wait);
    const signal = this.context.catchInterrupt();
    const request = { thread: flags.thread, timeoutMs: flags.timeout, signal };
    return waitForAnswer(await this.workspace(), request, this.context);
  }
}
