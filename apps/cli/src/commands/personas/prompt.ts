import { renderPrompt } from "../../render/prompt.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Args } from "../../shell/oclif.js";

export default class PersonasPrompt extends TroupeCommand {
  static override summary = "Print a persona's whole system prompt, with each layer's size.";
  static override examples = ["nxs personas prompt coder", "nxs personas prompt coder --json"];
  static override args = {
    handle: Args.string({ description: "The persona's name.", required: true }),
  };

  async run(): Promise<Report> {
    const { args } = await this.input(PersonasPrompt);
    const workspace = await this.workspace();
    const prompt = await workspace.prompt(args.handle);
    return { json: prompt, text: renderPrompt(prompt) };
  }
}
