import { renderService } from "../../../render/service.js";
import { type Report, TroupeCommand } from "../../../shell/command.js";

export default class Status extends TroupeCommand {
  static override summary =
    "Show whether the daemon is installed and running, and what it attends.";
  static override examples = ["nxs sync daemon status", "nxs sync daemon status --json"];

  async run(): Promise<Report> {
    await this.input(Status);
    const { status } = await import("@troupe/daemon/manager");
    const service = await status(this.context.env);
    return { json: service, text: renderService(service) };
  }
}
