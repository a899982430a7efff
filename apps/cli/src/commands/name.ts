import { type Report, TroupeCommand } from "../shell/command.js";
import { Args } from "../shell/oclif.js";

export default class Name extends TroupeCommand {
  static override summary = "Print or set the workspace's name, and register it on this machine.";
  static override description =
    "The name is taken from the git origin on first use. Other workspaces address a persona here as OWNER/REPO/HANDLE.";
  static override examples = ["nxs name", "nxs name acme/app"];
  static override args = { name: Args.string({ description: "The new name, as OWNER/REPO." }) };

  async run(): Promise<Report> {
    const { args } = await this.input(Name);
    const workspace = await this.workspace();
    const identity = await workspace.name(args.name);
    return { json: identity, text: identity.name };
  }
}
