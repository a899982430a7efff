import { once } from "node:events";
import { type Report, TroupeCommand } from "../shell/command.js";
import { Flags } from "../shell/oclif.js";
import { dim } from "../terminal/text.js";

export default class Ui extends TroupeCommand {
  static override summary = "Serve the dashboard on this machine, and print its link.";
  static override description =
    "Whoever has the link acts as you, with the model key of this shell. Ctrl-C ends the dashboard, and not the team's work.";
  static override examples = ["nxs ui", "nxs ui --port 4700"];
  static override flags = {
    port: Flags.integer({
      summary: "The port on 127.0.0.1. Default: one that is free.",
      helpValue: "N",
      min: 0,
      max: 65535,
    }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Ui);
    const { terminal } = this.context;
    const workspace = await this.workspace();
    const { serveDashboard } = await import("@troupe/dashboard");
    const { url, port, close } = await serveDashboard({ workspace, port: flags.port });
    const interrupted = once(this.context.catchInterrupt(), "abort");
    if (flags.json) {
      terminal.json({ url, port });
    } else {
      terminal.out(url);
      terminal.err(dim(`The dashboard of ${workspace.root} is at that link. Ctrl-C ends it.`));
    }
    await interrupted;
    await close();
    return { json: undefined };
  }
}
