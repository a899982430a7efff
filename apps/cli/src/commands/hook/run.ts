import { text } from "node:stream/consumers";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { reportFailure } from "../../shell/failure.js";

/** The one exit code at which Claude Code holds the call and shows stderr to the model. */
const HOLD = 2;

export default class Run extends TroupeCommand {
  static override summary = "Answer one hook event from standard input. Claude Code runs this.";
  static override examples = ["nxs hook run < event.json"];

  async run(): Promise<Report> {
    await this.input(Run);
    try {
      const event = await text(this.context.stdin());
      const { hooks } = await this.workspace();
      const output = await hooks.answer(event);
      return { json: output, text: Object.keys(output).length > 0 ? JSON.stringify(output) : "" };
    } catch (error) {
      const debug = Boolean(this.context.env.NXS_DEBUG);
      return { ...reportFailure(error, "nxs hook run", debug), exitCode: HOLD };
    }
  }
}
