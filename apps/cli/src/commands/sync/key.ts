import { type Report, TroupeCommand } from "../../shell/command.js";

export default class Key extends TroupeCommand {
  static override summary = "Print this machine's public key.";
  static override description = "Another machine trusts it with `nxs sync trust add KEY`.";
  static override examples = ["nxs sync key"];

  async run(): Promise<Report> {
    await this.input(Key);
    const { sync } = await this.workspace();
    const own = await sync.key();
    return { json: own, text: own.key, aside: `This machine is ${own.name} (${own.machine}).` };
  }
}
