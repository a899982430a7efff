import { type Report, TroupeCommand } from "../../../shell/command.js";
import { Flags } from "../../../shell/oclif.js";
import { lines } from "../../../terminal/text.js";

export default class Install extends TroupeCommand {
  static override summary = "Start the daemon now and at every login, under systemd or launchd.";
  static override description =
    "Personas get the PATH that you have now. Run it again after Node or Troupe has moved.";
  static override examples = [
    "nxs sync daemon install",
    "nxs sync daemon install --print --platform darwin",
  ];
  static override flags = {
    print: Flags.boolean({ summary: "Only print the unit or agent." }),
    platform: Flags.string({
      summary: "The platform to print for. Default: this one.",
      options: ["linux", "darwin"],
      dependsOn: ["print"],
    }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Install);
    const { definitionFor, install } = await import("@troupe/daemon/manager");
    if (flags.print) {
      const definition = definitionFor(this.context.env, flags.platform);
      const aside = keyAdvice(definition.environment_file);
      return { json: definition, text: definition.content.trimEnd(), aside };
    }
    const service = await install(this.context.env);
    const text = lines([
      `Installed ${service.file}. The daemon logs to ${service.log}.`,
      keyAdvice(service.environment_file),
      "After changing that file, send the daemon SIGHUP or run this command again.",
    ]);
    return { json: service, text };
  }
}

const keyAdvice = (file: string) => `The daemon reads ANTHROPIC_API_KEY=… from ${file}.`;
