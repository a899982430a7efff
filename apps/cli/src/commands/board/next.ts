import { renderItems } from "../../render/board.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { limitFlag } from "../flags.js";

export default class Next extends TroupeCommand {
  static override summary = "List what is open and waits for nothing, the most urgent first.";
  static override examples = ["nxf next", "nxf next --limit 1 --json"];
  static override flags = { limit: limitFlag() };

  async run(): Promise<Report> {
    const { flags } = await this.input(Next);
    const { board } = await this.workspace();
    const found = await board.next({ limit: flags.limit });
    return {
      json: found,
      text: renderItems(found, "Nothing is ready. `nxf blocked` shows what waits."),
    };
  }
}
