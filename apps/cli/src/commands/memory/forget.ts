import { type Report, TroupeCommand } from "../../shell/command.js";
import { Args } from "../../shell/oclif.js";

export default class Forget extends TroupeCommand {
  static override summary = "Drop a memory.";
  static override examples = ["nxm forget staging"];
  static override args = { key: Args.string({ description: "The memory's key.", required: true }) };

  async run(): Promise<Report> {
    const { args } = await this.input(Forget);
    const { memory } = await this.workspace();
    const forgotten = await memory.forget(args.key);
    return { json: forgotten, text: `Forgot ${forgotten.key}.` };
  }
}
