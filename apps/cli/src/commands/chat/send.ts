import { TroupeCommand } from "../../framework/command.js";
import { Flags, keyOf, onceFlag } from "../../framework/flags.js";
import {
  messageArgs,
  messageFlags,
  readAttachments,
  readMessage,
  withWarnings,
} from "../../framework/message.js";
import type { Report } from "../../framework/report.js";
import { renderReplied, renderSent } from "../../render/receipt.js";
import { parseRefs } from "./refs.js";
import { postAndWait, timeoutFlag, waitFlags, waitForAnswer } from "./waiting.js";

export class Send extends TroupeCommand {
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
    attach: Flags.string({
      summary: "An image or a PDF for the model to see. May be repeated.",
      helpValue: "FILE",
      multiple: true,
    }),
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
    ...onceFlag,
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Send);
    const refs = parseRefs(flags.ref ?? []);
    const message = await readMessage(args.text, flags["body-file"], this.context);
    const attachments = await readAttachments(flags.attach ?? []);
    const workspace = await this.workspace();
    const { to, machine, wait: willWait } = flags;
    const request = { scope: null, to, body: message.text, refs, attachments, machine, willWait };
    const send = async () =>
      withWarnings(await workspace.send({ ...request, ...keyOf(flags) }), message);
    if (flags.wait) return postAndWait(workspace, send, flags.timeout, this.context);
    const receipt = await send();
    const inSession = Boolean(this.context.env.NXC_SESSION);
    return { json: receipt, text: renderSent(receipt, inSession), warnings: receipt.warnings };
  }
}

export class Reply extends TroupeCommand {
  static override summary = "Answer a thread, or continue one that you opened.";
  static override description =
    "Replying in a thread you opened continues its session, with everything it already knows. In a channel's thread it goes to the member who asked a question, and otherwise starts a new round.";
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
    answers: Flags.string({
      summary: "Refuse unless this is still the thread's open question or last answer.",
      helpValue: "MESSAGE",
    }),
    escalate: Flags.boolean({
      summary: "Say that you cannot finish without help or a decision.",
      exclusive: ["needs-rework", "accept", "restart"],
    }),
    "needs-rework": Flags.boolean({
      summary: "Send the work back, at a step that has a way back.",
      exclusive: ["accept", "restart"],
    }),
    accept: Flags.boolean({
      summary: "Let a round of yours go on that ran out of passes, or has an unanswered step.",
      exclusive: ["restart"],
    }),
    restart: Flags.boolean({
      summary: "Start a new round, although a member waits for this reply.",
    }),
    machine: Flags.string({
      summary: "Move the chat to this machine, where it goes on in a fresh session.",
      helpValue: "MACHINE",
    }),
    ...waitFlags,
    ...onceFlag,
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Reply);
    const { thread, escalate, "needs-rework": needsRework, accept, restart, machine, wait } = flags;
    const message = await readMessage(args.text, flags["body-file"], this.context);
    const workspace = await this.workspace();
    const body = message.text;
    const request = {
      thread,
      body,
      escalate,
      needsRework,
      accept,
      restart,
      machine,
      answers: flags.answers,
      willWait: wait,
      ...keyOf(flags),
    };
    const reply = async () => withWarnings(await workspace.reply(request), message);
    if (wait) return postAndWait(workspace, reply, flags.timeout, this.context);
    const receipt = await reply();
    return { json: receipt, text: renderReplied(receipt), warnings: receipt.warnings };
  }
}

export class Wait extends TroupeCommand {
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
