import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";

export default class Install extends TroupeCommand {
  static override summary = "Add the guards' hooks to the project's Claude Code settings.";
  static override examples = ["nxs hook install", "nxs hook install --local"];
  static override flags = {
    local: Flags.boolean({ summary: "Change .claude/settings.local.json, which is yours alone." }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Install);
    const { hooks } = await this.workspace();
    const change = await hooks.install({ local: flags.local });
    const text = change.changed
      ? `Added the hooks to ${change.file}. Start a new Claude Code session to be sure of them.`
      : `The hooks are already in ${change.file}.`;
    return { json: change, text, warnings: change.warnings };
  }
}
