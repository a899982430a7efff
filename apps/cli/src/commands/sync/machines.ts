import { renderMachines } from "../../render/sync.js";
import { type Report, TroupeCommand } from "../../shell/command.js";

export default class Machines extends TroupeCommand {
  static override summary = "List the machines that sync this workspace.";
  static override description = "A machine is online while its daemon's heartbeat is current.";
  static override examples = ["nxs sync machines"];

  async run(): Promise<Report> {
    await this.input(Machines);
    const { sync } = await this.workspace();
    const found = await sync.machines();
    return { json: found, text: renderMachines(found.machines), warnings: found.warnings };
  }
}
