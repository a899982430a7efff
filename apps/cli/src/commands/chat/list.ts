import { renderListing } from "../../render/listing.js";
import { type Report, TroupeCommand } from "../../shell/command.js";

export default class List extends TroupeCommand {
  static override summary = "Show whom you may address.";
  static override examples = ["nxc list", "nxc list --json"];

  async run(): Promise<Report> {
    await this.input(List);
    const workspace = await this.workspace();
    const listing = await workspace.list();
    return { json: listing, text: renderListing(listing) };
  }
}
