import { messageArgs, messageFlags, readMessage } from "../../chat/message.js";
import { parseRefs } from "../../chat/refs.js";
import { postAndWait, waitFlags } from "../../chat/waiting.js";
import { renderSent } from "../../render/receipt.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";

export default class Send extends TroupeCommand {
  static override summary =
    "Open a thread: give work to a persona, in a fresh session, or to a channel.";
  static override description =
    "The work goes on in the background. With --wait, the exit code is 3 if the wait ends with anything but an answer.";
  static override examples = [
    'nxc send --to coder "Make the failing test pass." --wait',
    "git diff | nxc send --to reviewer - --wait > review.md",
    "nxc send --to lead --body-file order.md --ref issue=42",
  ];
  static override args = messageArgs;
  static override flags = {
    to: Flags.string({ summary: "The persona or channel.", helpValue: "HANDLE", required: true }),
    ...messageFlags,
    ref: Flags.string({
      summary: "A reference to keep with the thread. May be repeated.",
      helpValue: "KEY=VALUE",
      multiple: true,
    }),
    machine: Flags.string({
      summary: "The machine that is to run it, from `nxs sync machines`.",
      helpValue: "MACHINE",
    }),
    ...waitFlags,
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Send);
    const refs = parseRefs(flags.ref ?? []);
    const body = await readMessage(args.text, flags["body-file"], this.context);
    const workspace = await this.workspace();
    const send = () =>
      workspace.send({ to: flags.to, body, refs, machine: flags.machine, willWait: flags.wait });
    if (flags.wait) return postAndWait(workspace, send, flags.timeout, this.context);
    const receipt = await send();
    const inSession = Boolean(this.context.env.NXC_SESSION);
    return { json: receipt, text: renderSent(receipt, inSession), warnings: receipt.warnings };
  }
}
