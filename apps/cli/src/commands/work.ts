import { errorCode } from "@troupe/core";
import type { OperationView, RunView } from "@troupe/engine";
import { TroupeCommand } from "../framework/command.js";
import { countFlag, durationFlag, Flags, keyOf, onceFlag } from "../framework/flags.js";
import type { Report } from "../framework/report.js";
import { EXIT, UsageError } from "../framework/report.js";
import { renderReport } from "../render/report.js";
import {
  renderChangedFiles,
  renderDiff,
  renderDiscarded,
  renderNotLanded,
  renderRun,
  renderRunProgress,
} from "../render/work.js";
import { dim, yellow } from "../terminal/text.js";
import { tokensFlag, usdFlag } from "./chat/operations.js";

const threadFlag = () =>
  Flags.string({ summary: "Any thread of the operation.", helpValue: "THREAD", required: true });

export class Diff extends TroupeCommand {
  static override summary = "Print an operation's change against its base.";
  static override description =
    "It shows what has been committed after each step, while the operation runs and after it has landed. With no worktree, it shows what the operation has changed in the working copy.";
  static override examples = [
    "nxc diff --thread t_8f3k2m9x4q7b",
    "nxc diff --thread t_8f3k2m9x4q7b --stat",
  ];
  static override flags = {
    thread: threadFlag(),
    stat: Flags.boolean({ summary: "Show only the files, and how much each has changed." }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Diff);
    const workspace = await this.workspace();
    const { thread, stat } = flags;
    const found = await workspace.diff({ thread, stat }).catch((error) => {
      if (errorCode(error) !== "no_branch") throw error;
      return workspace.changes({ thread });
    });
    const summary = "files" in found ? renderChangedFiles(found.files) : found.diff;
    const isPartial = "complete" in found && !found.complete;
    const note = isPartial
      ? "It may have changed more."
      : found.diff
        ? ""
        : "It has changed nothing.";
    return { json: found, text: stat ? summary : renderDiff(found.diff), aside: note && dim(note) };
  }
}

export class Land extends TroupeCommand {
  static override summary = "Put a finished operation through the merge queue.";
  static override description =
    "The base's tip is merged in, the checks run again if that changes anything, and one commit lands. The exit code is 3 if it does not.";
  static override examples = ["nxc land --thread t_8f3k2m9x4q7b"];
  static override flags = {
    thread: threadFlag(),
    accept: Flags.boolean({ summary: "Land it although a step has not passed." }),
    ...onceFlag,
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Land);
    const { thread, accept } = flags;
    const workspace = await this.workspace();
    const landed = await workspace.land({ thread, accept, ...keyOf(flags) });
    if (landed.outcome !== "not_landed") return { json: landed, text: landed.answer };
    const operation = (await workspace.status({ thread })).operations[0] as OperationView;
    return { json: landed, text: renderNotLanded(landed, operation), exitCode: EXIT.noAnswer };
  }
}

export class Discard extends TroupeCommand {
  static override summary = "Delete an ended operation's branch, and say how to have it back.";
  static override examples = ["nxc discard --thread t_8f3k2m9x4q7b"];
  static override flags = { thread: threadFlag(), ...onceFlag };

  async run(): Promise<Report> {
    const { flags } = await this.input(Discard);
    const discarded = await (await this.workspace()).discard({
      thread: flags.thread,
      ...keyOf(flags),
    });
    return { json: discarded, text: renderDiscarded(discarded) };
  }
}

export class MorningReport extends TroupeCommand {
  static override summary =
    "Print what needs you, what has failed, what has landed and what it cost, in Markdown.";
  static override examples = ["nxc report", "nxc report --since 3d > week.md"];
  static override flags = {
    since: durationFlag({ summary: "The period to report on. Default: 12h." }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(MorningReport);
    const report = await (await this.workspace()).report({ sinceMs: flags.since });
    return { json: report, text: renderReport(report) };
  }
}

const starts = { dependsOn: ["to"] };

export class RunBoard extends TroupeCommand {
  static override summary = "Work through the board's ready items, an operation for each.";
  static override description =
    "The host carries the run on, also after this command has ended. Without --to, it shows or follows the newest run. With --wait, the exit code is 3 unless every item that was taken has closed.";
  static override examples = [
    "nxf run --to change --wait",
    "nxf run --to change --parallel 8 --budget-usd 40",
    "nxf run --stop",
  ];
  static override flags = {
    to: Flags.string({
      summary: "The persona or channel that gets each item.",
      helpValue: "HANDLE",
    }),
    parallel: countFlag({
      summary: "How many items are worked on at once. Default: 4.",
      ...starts,
    }),
    limit: countFlag({ summary: "How many items to take at most.", ...starts }),
    "budget-tokens": tokensFlag({
      summary: "What the whole run may spend, in tokens.",
      helpValue: "N",
      ...starts,
    }),
    "budget-usd": usdFlag({
      summary: "What the whole run may spend, in dollars.",
      helpValue: "AMOUNT",
      ...starts,
    }),
    watch: Flags.boolean({
      summary: "Stay open, and also take items that become ready later.",
      ...starts,
    }),
    wait: Flags.boolean({ summary: "Show progress on stderr until the run is over." }),
    stop: Flags.boolean({ summary: "Start nothing more. What runs goes on.", exclusive: ["to"] }),
    ...onceFlag,
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(RunBoard);
    const { to, parallel, limit, watch } = flags;
    const { runs } = await this.workspace();
    const signal = this.context.catchInterrupt();
    const budget = { tokens: flags["budget-tokens"], usd: flags["budget-usd"] };
    const begun = await (to !== undefined
      ? runs.start({ to, parallel, limit, watch, budget, ...keyOf(flags) })
      : flags.stop
        ? runs.stop(keyOf(flags))
        : runs.latest());
    if (!begun)
      throw new UsageError("There has been no run yet. Start one with --to, such as --to change.");
    if (!flags.wait) return { json: begun, text: renderRun(begun), warnings: begun.warnings };

    const { terminal } = this.context;
    for (const { msg } of begun.warnings) terminal.err([yellow("warning: "), msg]);
    terminal.err(dim(`Run ${begun.run} to ${begun.to}. Ctrl-C stops only the waiting.`));
    const seen = new Map<string, string>();
    let last = begun;
    const onProgress = (run: RunView) => {
      last = run;
      terminal.err(renderRunProgress(run, seen));
    };
    await runs.wait({ run: begun.run, signal, onProgress }).catch((error) => {
      if (!signal.aborted) throw error;
    });
    const isClean =
      !last.open && last.items.every(({ thread_id, state }) => !thread_id || state === "closed");
    return {
      json: { ...last, warnings: begun.warnings },
      text: renderRun(last),
      exitCode: isClean ? EXIT.done : EXIT.noAnswer,
    };
  }
}
