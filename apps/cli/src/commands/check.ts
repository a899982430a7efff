import { renderCheck } from "../render/declarations.js";
import { type Report, TroupeCommand } from "../shell/command.js";
import { EXIT } from "../shell/failure.js";
import { Flags } from "../shell/oclif.js";

export default class Check extends TroupeCommand {
  static override summary = "Report every problem in the declarations and settings.";
  static override description = "It exits with 1 if there is an error, so it suits CI.";
  static override examples = ["nxs check", "nxs check --strict --json"];
  static override flags = { strict: Flags.boolean({ summary: "Exit with 1 on a warning too." }) };

  async run(): Promise<Report> {
    const { flags } = await this.input(Check);
    const workspace = await this.workspace();
    const check = await workspace.check();
    const failed = check.diagnostics.some(({ severity }) => flags.strict || severity === "error");
    return { json: check, text: renderCheck(check), exitCode: failed ? EXIT.error : EXIT.done };
  }
}
