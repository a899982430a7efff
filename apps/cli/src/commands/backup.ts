import { TroupeError } from "@troupe/core";
import { type Report, TroupeCommand } from "../shell/command.js";
import { Args } from "../shell/oclif.js";

export default class Backup extends TroupeCommand {
  static override summary = "Copy the workspace's database to a new file.";
  static override description =
    "The copy is consistent even while the team runs, and only you can read it. Nothing is overwritten. `nxc guide backup` says how to restore it.";
  static override examples = ["nxs backup ~/backups/shop.db"];
  static override args = {
    file: Args.string({ description: "The file to create.", required: true }),
  };

  async run(): Promise<Report> {
    const { args } = await this.input(Backup);
    const workspace = await this.workspace();
    // Ctrl-C must not end the process before the unfinished copy is removed.
    const signal = this.context.catchInterrupt();
    const backup = await workspace.backup({ file: args.file, signal }).catch((error) => {
      if (!signal.aborted) throw error;
      throw new TroupeError("refused", "interrupted", "Stopped. No backup was written.");
    });
    return {
      json: backup,
      text: `Wrote ${backup.file} (${backup.bytes.toLocaleString("en")} bytes).`,
    };
  }
}
