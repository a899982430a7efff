import { type Report, TroupeCommand } from "../../shell/command.js";

export default class BoardPrime extends TroupeCommand {
  static override summary = "Print the board's section of the prime block.";
  static override examples = ["nxf prime"];

  async run(): Promise<Report> {
    await this.input(BoardPrime);
    const { board } = await this.workspace();
    const section = await board.prime();
    return { json: section, text: section.text };
  }
}
