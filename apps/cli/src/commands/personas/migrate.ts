import { renderMigration } from "../../render/declarations.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Flags } from "../../shell/oclif.js";

export default class PersonasMigrate extends TroupeCommand {
  static override summary =
    "Rewrite declarations of the older YAML form as skills and channel files.";
  static override description =
    "Comments are kept, and a problem stops it before any file changes. If it is cut short, run it again.";
  static override examples = ["nxs personas migrate --dry-run", "nxs personas migrate --user"];
  static override flags = {
    "dry-run": Flags.boolean({ summary: "Show the plan and write nothing." }),
    user: Flags.boolean({ summary: "Migrate the user-level folder instead of the workspace's." }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(PersonasMigrate);
    const workspace = await this.workspace();
    const options = { dryRun: flags["dry-run"], user: flags.user };
    const migration = await workspace.migratePersonas(options);
    return { json: migration, text: renderMigration(migration) };
  }
}
