import { renderMemories } from "../../render/memory.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";

export default class Memories extends TroupeCommand {
  static override summary = "Print every memory.";
  static override examples = ["nxm memories", "nxm memories --category convention"];
  static override flags = {
    category: Flags.string({
      summary: "Only the memories of this category.",
      helpValue: "CATEGORY",
    }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Memories);
    const { memory } = await this.workspace();
    const found = await memory.list({ category: flags.category });
    return {
      json: found,
      text: renderMemories(found.memories, "No memories to show. `nxm remember TEXT` keeps one."),
    };
  }
}
