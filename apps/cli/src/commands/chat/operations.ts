import { TroupeCommand } from "../../framework/command.js";
import { durationFlag, Flags, keyOf, onceFlag } from "../../framework/flags.js";
import type { Report } from "../../framework/report.js";
import { renderResumed, renderWithdrawn } from "../../render/receipt.js";
import { renderSpending } from "../../render/spending.js";
import { renderStatus } from "../../render/status.js";
import { parseRefs, refFilterFlag } from "./refs.js";

export class Status extends TroupeCommand {
  static override summary = "Show who works, waits or is stuck, and since when.";
  static override description =
    "Each operation is a tree of threads, with a channel's members under it and their step and pass. A line ends with the thread's id and its session's.";
  static override examples = [
    "nxc status",
    "nxc status --all",
    "nxc status --all --ref ticket=42",
    "nxc status --thread t_8f3k2m9x4q7b",
  ];
  static override flags = {
    all: Flags.boolean({ summary: "Include the operations that have ended." }),
    thread: Flags.string({ summary: "Show only this thread's operation.", helpValue: "THREAD" }),
    ref: refFilterFlag(),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Status);
    const workspace = await this.workspace();
    const refs = flags.ref && parseRefs(flags.ref);
    const status = await workspace.status({ all: flags.all, thread: flags.thread, refs });
    const noMatch = refs && status.operations.length === 0;
    return {
      json: status,
      text: noMatch
        ? `No ${flags.all || flags.thread ? "" : "open "}operation matches.`
        : renderStatus(status, this.context.now(), flags.all),
      warnings: status.warnings,
    };
  }
}

const amountFlag = (pattern: RegExp, remedy: string) =>
  Flags.custom<number>({
    async parse(text) {
      if (pattern.test(text) && Number(text) > 0) return Number(text);
      throw new Error(`"${text}" is no budget. Write ${remedy}.`);
    },
  });

export const tokensFlag = amountFlag(/^\d+$/, "a whole number above 0, such as 5000000");
export const usdFlag = amountFlag(/^\d*\.?\d+$/, "a plain amount above 0, such as 20 or 7.50");

export class Resume extends TroupeCommand {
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
    renew: Flags.boolean({
      summary: "Go on with the declarations as they are now, not as they were frozen.",
    }),
    "budget-tokens": tokensFlag({ summary: "The new total, in tokens.", helpValue: "N" }),
    "budget-usd": usdFlag({ summary: "The new total, in dollars.", helpValue: "AMOUNT" }),
    ...onceFlag,
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Resume);
    const workspace = await this.workspace();
    const budget = { tokens: flags["budget-tokens"], usd: flags["budget-usd"] };
    const resumed = await workspace.resume({
      thread: flags.thread,
      budget,
      renew: flags.renew,
      ...keyOf(flags),
    });
    return { json: resumed, text: renderResumed(resumed), warnings: resumed.warnings };
  }
}

export class Withdraw extends TroupeCommand {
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
    ...onceFlag,
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Withdraw);
    const workspace = await this.workspace();
    const withdrawn = await workspace.withdraw({ thread: flags.thread, ...keyOf(flags) });
    return { json: withdrawn, text: renderWithdrawn(withdrawn), warnings: withdrawn.warnings };
  }
}

export class Usage extends TroupeCommand {
  static override summary = "Show tokens and cost by operation, persona and model.";
  static override description =
    "CACHED is the share of the input that was read from the prompt cache. Cost is shown only where every model has a price in nxs.yaml.";
  static override examples = [
    "nxc usage",
    "nxc usage --since 12h",
    "nxc usage --since 7d --by-ref customer --json",
  ];
  static override flags = {
    since: durationFlag({ summary: "Count only the requests of this period, such as 12h or 7d." }),
    ref: refFilterFlag(),
    "by-ref": Flags.string({ summary: "Add a sum for each value of this ref.", helpValue: "KEY" }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Usage);
    const workspace = await this.workspace();
    const refs = flags.ref && parseRefs(flags.ref);
    const report = await workspace.usage({ sinceMs: flags.since, refs, byRef: flags["by-ref"] });
    const noMatch = refs && report.total.requests === 0;
    return { json: report, text: noMatch ? "No request matches." : renderSpending(report) };
  }
}
