import { messageArgs, messageFlags, readMessage } from "../../chat/message.js";
import { postAndWait, waitFlags } from "../../chat/waiting.js";
import { renderReplied } from "../../render/receipt.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";

export default class Reply extends TroupeCommand {
  static override summary = "Answer a thread, or continue one that you opened.";
  static override description =
    "Replying in a thread you opened continues its session, with everything it already knows. In a channel's thread it starts a new round.";
  static override examples = [
    'nxc reply --thread t_8f3k2m9x4q7b "Use the second option." --wait',
    'nxc reply --escalate "The tests need a database, and there is none."',
    'nxc reply --needs-rework "The empty list is not handled."',
    'nxc reply --thread t_8f3k2m9x4q7b --accept "The naming can wait." --wait',
    "nxc reply --thread t_8f3k2m9x4q7b - < report.md",
  ];
  static override args = messageArgs;
  static override flags = {
    thread: Flags.string({
      summary: "The thread. A session with one open conversation may leave it out.",
      helpValue: "THREAD",
    }),
    ...messageFlags,
    escalate: Flags.boolean({
      summary: "Say that you cannot finish without help or a decision.",
      exclusive: ["needs-rework", "accept"],
    }),
    "needs-rework": Flags.boolean({
      summary: "Send the work back, at a step that has a way back.",
      exclusive: ["accept"],
    }),
    accept: Flags.boolean({
      summary: "Overrule the verdict in a round of yours that ran out of passes.",
    }),
    machine: Flags.string({
      summary: "Move the chat to this machine, where it goes on in a fresh session.",
      helpValue: "MACHINE",
    }),
    ...waitFlags,
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Reply);
    const { thread, escalate, "needs-rework": needsRework, accept, machine, wait } = flags;
    const body = await readMessage(args.text, flags["body-file"], this.context);
    const workspace = await this.workspace();
    const reply = () =>
      workspace.reply({ thread, body, escalate, needsRework, accept, machine, willWait: wait });
    if (wait) return postAndWait(workspace, reply, flags.timeout, this.context);
    const receipt = await reply();
    return { json: receipt, text: renderReplied(receipt), warnings: receipt.warnings };
  }
}
