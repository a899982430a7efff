import type { NotifyEvent, TranscriptLine } from "@troupe/engine";
import { TroupeCommand } from "../../framework/command.js";
import { Args, Flags, limitFlag } from "../../framework/flags.js";
import type { Report } from "../../framework/report.js";
import { renderHits, renderThread, renderThreads } from "../../render/threads.js";
import { renderTranscriptLine } from "../../render/transcript.js";
import { parseRefs, refFilterFlag } from "./refs.js";

export class Search extends TroupeCommand {
  static override summary = "Find the messages that hold every word of a text, best first.";
  static override description =
    "It shows 20 unless --limit says otherwise. A session finds only what it may read.";
  static override examples = ['nxc search "rounding error"', "nxc search migration --limit 5"];
  static override args = {
    text: Args.string({
      description: "Words, or their beginnings. No sign is an operator.",
      required: true,
    }),
  };
  static override flags = { limit: limitFlag() };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Search);
    const workspace = await this.workspace();
    const found = await workspace.search({ text: args.text, limit: flags.limit });
    return { json: found, text: renderHits(found, this.context.now()) };
  }
}

export class ThreadsList extends TroupeCommand {
  static override summary = "List the threads, newest first.";
  static override examples = ["nxc threads list", "nxc threads list --limit 5 --json"];
  static override flags = { limit: limitFlag(), ref: refFilterFlag() };

  async run(): Promise<Report> {
    const { flags } = await this.input(ThreadsList);
    const workspace = await this.workspace();
    const refs = flags.ref && parseRefs(flags.ref);
    const found = await workspace.threads({ limit: flags.limit, refs });
    if (refs && found.threads.length === 0) return { json: found, text: "No thread matches." };
    return { json: found, text: renderThreads(found.threads, this.context.now()) };
  }
}

export class ThreadsShow extends TroupeCommand {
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

export class TranscriptShow extends TroupeCommand {
  static override summary = "Print what a session was told, said and did.";
  static override description =
    "With --follow and --json, the one JSON value is printed when the following ends.";
  static override examples = [
    "nxc transcript show s_5d1r7w3n6c2h",
    "nxc transcript show s_5d1r7w3n6c2h --follow",
  ];
  static override args = {
    session: Args.string({ description: "The session's id, from nxc status.", required: true }),
  };
  static override flags = {
    follow: Flags.boolean({ summary: "Keep printing until the session has nothing to do." }),
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(TranscriptShow);
    const workspace = await this.workspace();
    const signal = this.context.catchInterrupt();
    const lines: TranscriptLine[] = [];
    try {
      for await (const line of workspace.transcript(args.session, {
        follow: flags.follow,
        signal,
      })) {
        if (flags.json) lines.push(line);
        else this.context.terminal.out(renderTranscriptLine(line));
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    return { json: { session: args.session, lines } };
  }
}

export class Events extends TroupeCommand {
  static override summary = "Print when work needed a person or ended, as one JSON object a line.";
  static override description =
    "They are the objects that `notify` sends, oldest first. With --json they come as one value, which with --follow is printed when the following ends.";
  static override examples = ["nxc events", "nxc events --after e_7c2k9m4x1q8b --follow"];
  static override flags = {
    after: Flags.string({ summary: "Only those after the event with this id.", helpValue: "ID" }),
    follow: Flags.boolean({ summary: "Keep printing new ones until Ctrl-C." }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Events);
    const workspace = await this.workspace();
    const { after, follow } = flags;
    const signal = this.context.catchInterrupt();
    const events: NotifyEvent[] = [];
    for await (const event of workspace.notifications({ after, follow, signal })) {
      if (flags.json) events.push(event);
      else this.context.terminal.out(JSON.stringify(event));
    }
    return { json: { events } };
  }
}
