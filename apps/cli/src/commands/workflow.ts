import { errorMessage } from "@troupe/core";
import type { InstanceView } from "@troupe/engine";
import { TroupeCommand } from "../framework/command.js";
import { Args, config, Flags, keyOf, limitFlag, onceFlag } from "../framework/flags.js";
import { EXIT, type Report } from "../framework/report.js";
import { renderAudit } from "../render/audit.js";
import { renderInstance, renderInstances } from "../render/workflow.js";
import { dim, red } from "../terminal/text.js";

const instanceId = Args.string({ description: "The instance's id.", required: true });

const jsonObject = Flags.custom<Record<string, unknown>>({
  helpValue: "JSON",
  async parse(text) {
    const remedy = `Write a JSON object, such as '{"key": "value"}'.`;
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch (error) {
      throw new Error(`${errorMessage(error)}. ${remedy}`);
    }
    if (typeof value !== "object" || value === null || Array.isArray(value))
      throw new Error(remedy);
    return { ...value };
  },
});

export class Start extends TroupeCommand {
  static override summary = "Start an instance of a workflow.";
  static override description = "The instance keeps the workflow and its rules as they are now.";
  static override examples = [`nxs workflow start release --input '{"tag": "v1.2.0"}'`];
  static override args = {
    workflow: Args.string({ description: "The workflow's id.", required: true }),
  };
  static override flags = {
    input: jsonObject({ summary: "The workflow's input." }),
    "run-id": Flags.string({
      summary: "Starting again with this key gives the same instance.",
      helpValue: "KEY",
    }),
    config,
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Start);
    const { workflows } = await this.workspace({ config: flags.config });
    const view = await workflows.start({
      definitionId: args.workflow,
      input: flags.input,
      runId: flags["run-id"],
      signal: this.context.catchInterrupt(),
    });
    return instanceReport(view);
  }
}

export class Get extends TroupeCommand {
  static override summary = "Show where an instance stands, and its next moves.";
  static override examples = [
    "nxs workflow get wf_5k2m9x7qd4ha",
    "nxs workflow get wf_5k2m9x7qd4ha --transition approve",
  ];
  static override args = { id: instanceId };
  static override flags = {
    transition: Flags.string({ summary: "Say why this may or may not fire.", helpValue: "NAME" }),
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Get);
    const { workflows } = await this.workspace();
    const signal = this.context.catchInterrupt();
    const view = await workflows.get({ workflowId: args.id, transition: flags.transition, signal });
    return instanceReport(view);
  }
}

export class Read extends TroupeCommand {
  static override summary = "Print an instance's copy of a rule, and record that it was read.";
  static override examples = ["nxs workflow read wf_5k2m9x7qd4ha review.release.notes"];
  static override args = {
    id: instanceId,
    subject: Args.string({ description: "The rule's subject.", required: true }),
  };

  async run(): Promise<Report> {
    const { args } = await this.input(Read);
    const { workflows } = await this.workspace();
    const rule = await workflows.read({ workflowId: args.id, subject: args.subject });
    const aside = dim(`Read for ${args.id}: ${rule.subject} ${rule.hash}`);
    return { json: rule, text: rule.body, aside };
  }
}

export class Submit extends TroupeCommand {
  static override summary = "Move an instance on by one of its transitions.";
  static override description = "This is how a person submits a human transition.";
  static override examples = [
    "nxs workflow submit wf_5k2m9x7qd4ha approve --expected-version 2",
    `nxs workflow submit wf_5k2m9x7qd4ha review --arguments '{"verdict": "ship"}'`,
    "nxs workflow submit wf_5k2m9x7qd4ha pick --choice staging",
  ];
  static override args = {
    id: instanceId,
    transition: Args.string({ description: "The transition's name.", required: true }),
  };
  static override flags = {
    arguments: jsonObject({ summary: "The transition's arguments." }),
    choice: Flags.string({ summary: "The value of one of its choices.", helpValue: "VALUE" }),
    "expected-version": Flags.integer({
      summary: "Refuse if the instance has moved on from this version.",
      helpValue: "N",
    }),
    ...onceFlag,
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Submit);
    const { workflows } = await this.workspace();
    const view = await workflows.submit({
      workflowId: args.id,
      transition: args.transition,
      expectedVersion: flags["expected-version"],
      arguments: flags.arguments,
      choice: flags.choice,
      ...keyOf(flags),
      signal: this.context.catchInterrupt(),
    });
    return instanceReport(view);
  }
}

export class Diagram extends TroupeCommand {
  static override summary = "Draw a workflow as a Mermaid state diagram.";
  static override examples = ["nxs workflow diagram release > release.mmd"];
  static override args = Start.args;
  static override flags = { config };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Diagram);
    const { workflows } = await this.workspace({ config: flags.config });
    const diagram = await workflows.diagram(args.workflow);
    return { json: diagram, text: diagram.mermaid };
  }
}

export class List extends TroupeCommand {
  static override summary = "List the instances, newest first.";
  static override examples = ["nxs workflow list", "nxs workflow list --limit 500"];
  static override flags = { limit: limitFlag("How many. Default: 50.") };

  async run(): Promise<Report> {
    const { flags } = await this.input(List);
    const { workflows } = await this.workspace();
    const found = await workflows.list({ limit: flags.limit });
    return { json: found, text: renderInstances(found.instances, this.context.now()) };
  }
}

/** A refusal is an error like any other command's, and still shows the instance and its moves. */
function instanceReport(view: InstanceView): Report {
  const { error } = view;
  const text = renderInstance(view);
  if (!error) return { json: view, text };
  return {
    json: { ...view, error: { kind: "refused", ...error, msg: error.message } },
    text,
    aside: [red("error:"), ` ${error.code}: ${error.message}`],
    exitCode: EXIT.error,
  };
}

export class Audit extends TroupeCommand {
  static override summary =
    "Show the history of an operation or a workflow, with every rule that was read.";
  static override examples = [
    "nxs audit wf_5k2m9x7qd4ha",
    "nxs audit t_8c3n0v6ry1pb --rules",
    "nxs audit gateway",
  ];
  static override args = {
    id: Args.string({
      description: "A workflow instance, any thread of an operation, or `gateway` for its reloads.",
      required: true,
    }),
  };
  static override flags = {
    rules: Flags.boolean({ summary: "Show only the rules that were read." }),
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Audit);
    const { workflows } = await this.workspace();
    const whole = await workflows.audit(args.id);
    const readings = whole.events.filter(({ type }) => type === "rule-read");
    const audit = flags.rules ? { ...whole, events: readings } : whole;
    return { json: audit, text: renderAudit(audit) };
  }
}
