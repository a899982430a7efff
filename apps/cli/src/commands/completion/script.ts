import { SCRIPTS, type Shell } from "../../completion/scripts.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Args } from "../../shell/oclif.js";

export default class Completion extends TroupeCommand {
  static override summary = "Print the script that makes Tab complete in your shell.";
  static override description =
    "It completes commands, flags, personas, threads, rules and more, and needs nxs on PATH. Put the example for your shell in ~/.bashrc, in ~/.zshrc after compinit, or in ~/.config/fish/config.fish.";
  static override examples = [
    'eval "$(nxs completion bash)"',
    'eval "$(nxs completion zsh)"',
    "nxs completion fish | source",
  ];
  static override args = {
    shell: Args.string({
      description: "The shell.",
      options: Object.keys(SCRIPTS),
      required: true,
    }),
  };

  async run(): Promise<Report> {
    const { args } = await this.input(Completion);
    const script = SCRIPTS[args.shell as Shell];
    return { json: { shell: args.shell, script }, text: script };
  }
}
