import { TroupeCommand } from "../framework/command.js";
import { Args, config, Flags, limitFlag } from "../framework/flags.js";
import { version } from "../framework/package-files.js";
import type { Report } from "../framework/report.js";
import { renderHashes, renderRule, renderRuleHits, renderRules } from "../render/rules.js";

const verb = Flags.string({ summary: "Only the rules with this verb.", helpValue: "VERB" });

export class List extends TroupeCommand {
  static override summary = "List every rule, without its text.";
  static override examples = ["nxs skills list", "nxs skills list --verb review"];
  static override flags = { verb, config };

  async run(): Promise<Report> {
    const { flags } = await this.input(List);
    const { rules } = await this.workspace({ config: flags.config });
    const found = await rules.list({ verb: flags.verb });
    return { json: found, text: renderRules(found.rules) };
  }
}

export class Search extends TroupeCommand {
  static override summary = "Find rules, workflows and personas, the best match first.";
  static override examples = [
    'nxs skills search "adversarial review"',
    "nxs skills search release --kind workflow",
  ];
  static override args = { text: Args.string({ description: "Any text.", required: true }) };
  static override flags = {
    kind: Flags.string({
      summary: "Only skill, workflow, capability or persona.",
      helpValue: "KIND",
    }),
    verb,
    limit: limitFlag("At most this many. Default: 10."),
    config,
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Search);
    const { rules } = await this.workspace({ config: flags.config });
    const { kind, verb, limit } = flags;
    const found = await rules.search(args.text, { kind, verb, limit });
    return { json: found, text: renderRuleHits(found) };
  }
}

export class Show extends TroupeCommand {
  static override summary = "Print a rule.";
  static override examples = [
    "nxs skills show review.code.adversarial",
    "nxs skills show house/deploy.git.push-safely --json",
  ];
  static override args = {
    subject: Args.string({ description: "With its namespace, if it has one.", required: true }),
  };
  static override flags = {
    hash: Flags.string({
      summary: "The version with this hash, which `nxs audit` names.",
      helpValue: "HASH",
    }),
    config,
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Show);
    const { rules } = await this.workspace({ config: flags.config });
    const rule = await rules.show(args.subject, { hash: flags.hash });
    return { json: rule, text: renderRule(rule) };
  }
}

export class Hash extends TroupeCommand {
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

export class Serve extends TroupeCommand {
  static override summary = "Serve rules and workflows over MCP, on stdin and stdout.";
  static override description =
    "An MCP client starts this command itself. SIGHUP reloads the config. Messages go to stderr.";
  static override examples = [
    "nxs gateway serve",
    "nxs gateway serve --team",
    "nxs gateway serve --config ops/gateway.yaml",
  ];
  static override flags = {
    config,
    team: Flags.boolean({ summary: "Also let the client give work to the personas and channels." }),
  };

  async run(): Promise<Report> {
    const { flags } = await this.input(Serve);
    const env = { ...this.context.env, NXC_AGENT: "1" };
    const workspace = await this.workspace({ config: flags.config, env });
    const { serveGateway } = await import("@troupe/gateway");
    await serveGateway({
      workspace,
      version: version(),
      team: !!flags.team,
      log: this.context.terminal.err,
    });
    return { json: { stopped: true } };
  }
}
