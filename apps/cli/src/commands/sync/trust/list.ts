import { type Report, TroupeCommand } from "../../../shell/command.js";

export default class TrustList extends TroupeCommand {
  static override summary = "List the trusted workspaces and machines, with their pinned keys.";
  static override examples = ["nxs sync trust list"];

  async run(): Promise<Report> {
    await this.input(TrustList);
    const { trust } = await this.workspace();
    const list = await trust.list();
    const lines = list.trusted.map(({ kind, id, key }) => `${kind.padEnd(9)}  ${key}  ${id}`);
    return { json: list, text: lines.join("\n") || "This workspace trusts no other." };
  }
}
