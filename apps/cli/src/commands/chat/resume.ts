import { renderResumed } from "../../render/receipt.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";

const amountFlag = (pattern: RegExp, remedy: string) =>
  Flags.custom<number>({
    async parse(text) {
      if (pattern.test(text) && Number(text) > 0) return Number(text);
      throw new Error(`"${text}" is no budget. Write ${remedy}.`);
    },
  });

const tokensFlag = amountFlag(/^\d+$/, "a whole number above 0, such as 5000000");
const usdFlag = amountFlag(/^\d*\.?\d+$/, "a plain amount above 0, such as 20 or 7.50");

export default class Resume extends TroupeCommand {
  static override summary = "Continue an interrupted operation.";
  static override description =
    "Its sessions go on from their transcripts, with the model key of this shell. A budget that was reached must be raised above what has been spent.";
  static override examples = [
    "nxc resume --thread t_8f3k2m9x4q7b",
    "nxc resume --thread t_8f3k2m9x4q7b --budget-usd 40",
  ];
  static override flags = {
    thread: Flags.string({
      summary: "Any thread of the operation.",
      helpValue: "THREAD",
      required: true,
    }),
    "budget-tokens": tokensFlag({ summary: "The new total, in tokens.", helpValue: "N" }),
    "budget-usd": usdFlag({ summary: "The new total, in dollars.", helpValue: "AMOUNT" }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Resume);
    const workspace = await this.workspace();
    const budget = { tokens: flags["budget-tokens"], usd: flags["budget-usd"] };
    const resumed = await workspace.resume({ thread: flags.thread, budget });
    return { json: resumed, text: renderResumed(resumed), warnings: resumed.warnings };
  }
}
