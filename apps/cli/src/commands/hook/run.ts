import { TroupeError } from "@troupe/core";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { reportFailure } from "../../shell/failure.js";
import { readPastLimit } from "../../shell/read-past-limit.js";

/** The one exit code at which Claude Code holds the call and shows stderr to the model. */
const HOLD = 2;
/** An event carries whole tool inputs and results. */
const MAX_BYTES = 64 * 1024 * 1024;

export default class Run extends TroupeCommand {
  static override summary = "Answer one hook event from standard input. Claude Code runs this.";
  static override examples = ["nxs hook run < event.json"];

  async run(): Promise<Report> {
    await this.input(Run);
    try {
      const event = await readPastLimit(this.context.stdin(), MAX_BYTES);
      if (event.length > MAX_BYTES) {
        const msg = "The event is over the limit of 64 MiB. Do the work in smaller calls.";
        throw new TroupeError("validation", "event_too_large", msg);
      }
      const { hooks } = await this.workspace();
      const output = await hooks.answer(new TextDecoder().decode(event));
      return { json: output, text: Object.keys(output).length > 0 ? JSON.stringify(output) : "" };
    } catch (error) {
      const debug = Boolean(this.context.env.NXS_DEBUG);
      return { ...reportFailure(error, "nxs hook run", debug), exitCode: HOLD };
    }
  }
}
