import { renderHashes } from "../../render/rules.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Args } from "../../shell/oclif.js";
import { config } from "../flags.js";

export default class Hash extends TroupeCommand {
  static override summary = "Print the hashes to write into a file's skills.";
  static override description =
    "A YAML file gives a hash for each of its skills. Any other file is hashed as one body.";
  static override examples = ["nxs skills hash gateway.yaml", "nxs skills hash checklist.md"];
  static override args = { file: Args.string({ description: "The file.", required: true }) };
  static override flags = { config };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Hash);
    const { rules } = await this.workspace({ config: flags.config });
    const hashed = await rules.hash(args.file);
    return { json: hashed, text: renderHashes(hashed) };
  }
}
