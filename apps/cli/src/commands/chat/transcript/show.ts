import type { TranscriptLine } from "@troupe/engine";
import { renderTranscriptLine } from "../../../render/transcript.js";
import { type Report, TroupeCommand } from "../../../shell/command.js";
import { Args, Flags } from "../../../shell/oclif.js";

export default class TranscriptShow extends TroupeCommand {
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
