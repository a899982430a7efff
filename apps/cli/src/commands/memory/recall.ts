import { renderMemories } from "../../render/memory.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Args } from "../../shell/oclif.js";

export default class Recall extends TroupeCommand {
  static override summary = "Find the memories that hold every word of a text.";
  static override examples = ['nxm recall "staging database"'];
  static override args = {
    text: Args.string({ description: "Words, or parts of words.", required: true }),
  };

  async run(): Promise<Report> {
    const { args } = await this.input(Recall);
    const { memory } = await this.workspace();
    const found = await memory.recall(args.text);
    return {
      json: found,
      text: renderMemories(found.memories, "No memory holds all of those words."),
    };
  }
}
