import { renderPrime } from "../render/prompt.js";
import { type Report, TroupeCommand } from "../shell/command.js";
import { Flags } from "../shell/oclif.js";

export default class Prime extends TroupeCommand {
  static override summary =
    "Print what a session starts with: the board, the memories and whom it may address.";
  static override description =
    "Without --persona, and outside a session, it also lists the problems in the declarations.";
  static override examples = ["nxs prime", "nxs prime --persona coder"];
  static override flags = {
    persona: Flags.string({ summary: "Print this persona's block.", helpValue: "HANDLE" }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Prime);
    const workspace = await this.workspace();
    const prime = await workspace.prime({ persona: flags.persona });
    return { json: prime, text: renderPrime(prime) };
  }
}
