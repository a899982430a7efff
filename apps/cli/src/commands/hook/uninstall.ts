import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";

export default class Uninstall extends TroupeCommand {
  static override summary = "Take the guards' hooks out of the project's Claude Code settings.";
  static override examples = ["nxs hook uninstall", "nxs hook uninstall --local"];
  static override flags = {
    local: Flags.boolean({ summary: "Change .claude/settings.local.json, which is yours alone." }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Uninstall);
    const { hooks } = await this.workspace();
    const change = await hooks.uninstall({ local: flags.local });
    const text = change.changed
      ? `Removed the hooks from ${change.file}.`
      : `There are no hooks of Troupe's in ${change.file}.`;
    return { json: change, text };
  }
}
