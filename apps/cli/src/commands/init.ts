import { renderInitialized } from "../render/init.js";
import { type Report, TroupeCommand } from "../shell/command.js";
import { Flags } from "../shell/oclif.js";

export default class Init extends TroupeCommand {
  static override summary = "Copy a starter team into .nxs-personas/.";
  static override description =
    "plan-build-review is a planner, a coder and two reviewers in a channel; solo is one engineer. Nothing is overwritten, and a name that is already declared is left as it is.";
  static override examples = ["nxs init", "nxs init --team solo"];
  static override flags = {
    team: Flags.string({ summary: "plan-build-review (the default) or solo.", helpValue: "NAME" }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Init);
    const workspace = await this.workspace();
    const initialized = await workspace.init({ team: flags.team });
    return { json: initialized, text: renderInitialized(initialized) };
  }
}
