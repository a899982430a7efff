import { renderMemoryMigration } from "../../render/memory.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";

export default class MemoryMigrate extends TroupeCommand {
  static override summary = "Move the sections of CLAUDE.md into memories.";
  static override description =
    "They become conventions, and a pointer takes their place in the file. The original is kept under .nxs/, which is not in git.";
  static override examples = ["nxm migrate --dry-run", "nxm migrate"];
  static override flags = {
    "dry-run": Flags.boolean({ summary: "Show what would move, and change nothing." }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(MemoryMigrate);
    const { memory } = await this.workspace();
    const migration = await memory.migrate({ dryRun: flags["dry-run"] });
    return {
      json: migration,
      text: renderMemoryMigration(migration),
      warnings: migration.warnings,
    };
  }
}
