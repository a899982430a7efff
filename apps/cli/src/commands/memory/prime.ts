import { type Report, TroupeCommand } from "../../shell/command.js";

export default class MemoryPrime extends TroupeCommand {
  static override summary = "Print the memories' section of the prime block.";
  static override examples = ["nxm prime"];

  async run(): Promise<Report> {
    await this.input(MemoryPrime);
    const { memory } = await this.workspace();
    const section = await memory.prime();
    return { json: section, text: section.text };
  }
}
