import { type Report, TroupeCommand } from "../../../shell/command.js";

export default class Run extends TroupeCommand {
  static override summary =
    "Attend every registered workspace, in the foreground. The same as nxsd.";
  static override description =
    "It logs JSON lines to stderr. SIGTERM stops it and SIGHUP reloads. " +
    "`nxs sync daemon install`, `status` and `uninstall` manage it as a service.";
  static override examples = ["nxs sync daemon", "nxs sync daemon install"];

  async run(): Promise<Report> {
    await this.input(Run);
    const { runDaemon } = await import("@troupe/daemon");
    await runDaemon(this.context.env);
    return { json: { stopped: true } };
  }
}
