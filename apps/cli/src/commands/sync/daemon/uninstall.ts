import { type Report, TroupeCommand } from "../../../shell/command.js";

export default class Uninstall extends TroupeCommand {
  static override summary = "Stop the daemon's service and remove it.";
  static override examples = ["nxs sync daemon uninstall"];

  async run(): Promise<Report> {
    await this.input(Uninstall);
    const { uninstall } = await import("@troupe/daemon/manager");
    const result = await uninstall(this.context.env);
    const text = result.removed
      ? `Removed ${result.file}. ${result.environment_file} stays, with any key that is in it.`
      : `Troupe has installed no ${result.name}.`;
    return { json: result, text };
  }
}
