import { renderDiagnosis } from "../render/doctor.js";
import { type Report, TroupeCommand } from "../shell/command.js";
import { EXIT } from "../shell/failure.js";

export default class Doctor extends TroupeCommand {
  static override summary = "Check the key, runtime, database, host, daemon and sync.";
  static override description =
    "It changes nothing, starts nothing and spends no tokens. It exits with 1 if something is broken.";
  static override examples = ["nxs doctor", "nxs doctor --json"];

  async run(): Promise<Report> {
    await this.input(Doctor);
    const diagnosis = await (await this.workspace()).doctor();
    const exitCode = diagnosis.ok ? EXIT.done : EXIT.error;
    return { json: diagnosis, text: renderDiagnosis(diagnosis), exitCode };
  }
}
