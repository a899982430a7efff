import { readMessage } from "../../chat/message.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Args, Flags } from "../../shell/oclif.js";

export default class Remember extends TroupeCommand {
  static override summary = "Keep a note that later sessions start with.";
  static override examples = [
    'nxm remember "The staging database is reset on Mondays." --key staging',
    "nxm remember - --key commits --category convention < commits.md",
  ];
  static override args = {
    text: Args.string({ description: "The note, or - to read it from stdin.", required: true }),
  };
  static override flags = {
    key: Flags.string({
      summary: "Its name. Remembering a key again replaces the note.",
      helpValue: "KEY",
    }),
    category: Flags.string({
      summary: "Default: note. A convention is never left out of a prime block.",
      helpValue: "CATEGORY",
    }),
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Remember);
    const text = await readMessage(args.text, undefined, this.context);
    const { memory } = await this.workspace();
    const kept = await memory.remember({ text, key: flags.key, category: flags.category });
    return { json: kept, text: `Remembered ${kept.key} (${kept.category}).` };
  }
}
