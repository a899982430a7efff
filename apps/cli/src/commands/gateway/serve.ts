import { type Report, TroupeCommand } from "../../shell/command.js";
import { version } from "../../version.js";
import { config } from "../flags.js";

export default class Serve extends TroupeCommand {
  static override summary = "Serve rules and workflows over MCP, on stdin and stdout.";
  static override description =
    "An MCP client starts this command itself. SIGHUP reloads the config. Messages go to stderr.";
  static override examples = ["nxs gateway serve", "nxs gateway serve --config ops/gateway.yaml"];
  static override flags = { config };

  async run(): Promise<Report> {
    const { flags } = await this.input(Serve);
    const workspace = await this.workspace({ config: flags.config });
    const { serveGateway } = await import("@troupe/gateway");
    await serveGateway({ workspace, version: version(), log: this.context.terminal.err });
    return { json: { stopped: true } };
  }
}
