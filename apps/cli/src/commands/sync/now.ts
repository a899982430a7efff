import { renderPass } from "../../render/sync.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { EXIT } from "../../shell/failure.js";
import { Flags } from "../../shell/oclif.js";

export default class Now extends TroupeCommand {
  static override summary = "Exchange what is new with the other machines, once.";
  static override description =
    "It needs no daemon. The exit code is 1 if something could not be taken in.";
  static override examples = ["nxs sync now", "nxs sync now --resend"];
  static override flags = {
    resend: Flags.boolean({ summary: "Publish everything again, to mend a gap in the stream." }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Now);
    const { sync } = await this.workspace();
    const pass = await sync.now({ resend: flags.resend });
    const exitCode = pass.problems.length > 0 ? EXIT.error : EXIT.done;
    return { json: pass, text: renderPass(pass), warnings: pass.problems, exitCode };
  }
}
