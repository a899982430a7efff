import { renderThreads } from "../../../render/threads.js";
import { type Report, TroupeCommand } from "../../../shell/command.js";
import { limitFlag } from "../../flags.js";

export default class ThreadsList extends TroupeCommand {
  static override summary = "List the threads, newest first.";
  static override examples = ["nxc threads list", "nxc threads list --limit 5 --json"];
  static override flags = { limit: limitFlag() };

  async run(): Promise<Report> {
    const { flags } = await this.input(ThreadsList);
    const workspace = await this.workspace();
    const found = await workspace.threads({ limit: flags.limit });
    return { json: found, text: renderThreads(found.threads, this.context.now()) };
  }
}
