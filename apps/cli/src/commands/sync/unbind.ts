import { type Report, TroupeCommand } from "../../shell/command.js";

export default class Unbind extends TroupeCommand {
  static override summary = "Stop syncing with other machines.";
  static override description = "What has arrived stays, and binding again goes on from here.";
  static override examples = ["nxs sync unbind"];

  async run(): Promise<Report> {
    await this.input(Unbind);
    const { sync } = await this.workspace();
    const result = await sync.unbind();
    const text = result.was_bound
      ? "This workspace no longer syncs."
      : "This workspace was not syncing.";
    return { json: result, text };
  }
}
